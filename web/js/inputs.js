// Turns what a host or a user hands over into named blobs.

/** @typedef {{ name: string, blob: Blob } | { name: string, failure: string }} Input */

/**
 * @param {import("./planlens-viewer.js").PlanInput} plan
 * @param {string} fallbackName
 * @returns {Input}
 */
export function inputFromValue(plan, fallbackName) {
  if (plan instanceof Blob) {
    return { name: plan instanceof File ? plan.name : fallbackName, blob: plan };
  }
  try {
    const isRaw = typeof plan === "string" || plan instanceof ArrayBuffer || ArrayBuffer.isView(plan);
    return { name: fallbackName, blob: new Blob([isRaw ? /** @type {BlobPart} */ (plan) : JSON.stringify(plan)]) };
  } catch (error) {
    return { name: fallbackName, failure: `the value is not JSON: ${describeError(error)}` };
  }
}

/**
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<Input>}
 */
export async function inputFromUrl(url, signal) {
  const name = nameInUrl(url);
  try {
    const response = await fetch(url, { signal });
    if (response.ok) return { name, blob: await response.blob() };
    return { name, failure: `the server answered ${response.status} ${response.statusText}`.trim() };
  } catch {
    // Browsers do not tell scripts which of these it was.
    const causes = "its server is out of reach or does not allow this origin (CORS), or connect-src forbids it";
    return { name, failure: `the download failed: ${causes}` };
  }
}

/**
 * The last part of a URL's path. The query stays out, since a signed URL has a token there.
 * @param {string} url
 * @returns {string}
 */
export function nameInUrl(url) {
  try {
    const { protocol, pathname } = new URL(url, document.baseURI);
    const name = protocol.startsWith("http") ? pathname.slice(pathname.lastIndexOf("/") + 1) : "";
    return decodeURIComponent(name) || "plan";
  } catch {
    return "plan";
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function describeError(error) {
  return error instanceof Error ? error.message : String(error);
}
