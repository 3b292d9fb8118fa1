// Turns what a host or a user hands over into named blobs.

/** @typedef {{ name: string, failure: string }} Failure */
/** @typedef {{ name: string, blob: Blob } | Failure} Input */
/** @typedef {{ name: string, content: string | Blob | Uint8Array<ArrayBuffer> } | Failure} Frozen */

/** How long a server may say nothing, before or during its answer. */
const SILENCE_SECONDS = 20;

/**
 * What the `plan` property holds now. The host may change its objects and bytes afterwards.
 * @param {NonNullable<import("./planlens-viewer.js").PlanlensViewerElement["plan"]>} value
 * @returns {Frozen[]}
 */
export function freezePlans(value) {
  const plans = Array.isArray(value) ? value : [value];
  if (plans.length === 0) return [{ name: "plan", failure: "the list of plans is empty" }];
  return plans.map((plan, n) => freezePlan(plan, plans.length > 1 ? `plan ${n + 1}` : "plan"));
}

/**
 * @param {import("./planlens-viewer.js").PlanInput} plan
 * @param {string} name
 * @returns {Frozen}
 */
function freezePlan(plan, name) {
  if (plan instanceof File) return { name: plan.name, content: plan };
  if (plan instanceof Blob || typeof plan === "string") return { name, content: plan };
  try {
    if (plan instanceof ArrayBuffer) return { name, content: new Uint8Array(plan).slice() };
    if (!ArrayBuffer.isView(plan)) return { name, content: JSON.stringify(plan) ?? "" };
    return { name, content: new Uint8Array(plan.buffer, plan.byteOffset, plan.byteLength).slice() };
  } catch (error) {
    return { name, failure: `the value is not JSON: ${describeError(error)}` };
  }
}

/**
 * @param {Frozen} a
 * @param {Frozen} b
 */
export function isSamePlan(a, b) {
  if ("failure" in a || "failure" in b) return JSON.stringify(a) === JSON.stringify(b);
  const [left, right] = [a.content, b.content];
  if (!(left instanceof Uint8Array && right instanceof Uint8Array)) return left === right;
  return left.length === right.length && left.every((byte, at) => byte === right[at]);
}

/**
 * @param {Frozen} plan
 * @returns {Input}
 */
export function inputFromPlan(plan) {
  if ("failure" in plan) return plan;
  return { name: plan.name, blob: plan.content instanceof Blob ? plan.content : new Blob([plan.content]) };
}

/**
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<Input>}
 */
export async function inputFromUrl(url, signal) {
  const name = nameInUrl(url);
  const silence = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const waitAgain = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), SILENCE_SECONDS * 1000);
  };
  try {
    waitAgain();
    // A plan is often made anew at the same address, so a cached copy is checked with the server.
    const response = await fetch(url, { signal: AbortSignal.any([signal, silence.signal]), cache: "no-cache" });
    if (!response.ok) return { name, failure: `the server answered ${response.status} ${response.statusText}`.trim() };
    if (response.redirected && response.headers.get("content-type")?.startsWith("text/html")) {
      return { name, failure: "the server sent another page in its place, probably to sign in" };
    }
    const reader = response.body?.getReader();
    const chunks = [];
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
      waitAgain();
      chunks.push(read.value);
    }
    return { name, blob: new Blob(chunks) };
  } catch {
    if (silence.signal.aborted) return { name, failure: `the server said nothing for ${SILENCE_SECONDS} seconds` };
    // Browsers do not tell scripts which of these it was.
    const causes = "its server is out of reach or does not allow this origin (CORS), or connect-src forbids it";
    return { name, failure: `the download failed: ${causes}` };
  } finally {
    clearTimeout(timer);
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
