// The viewer's side of the conversation with a page that frames it.

/**
 * Takes plans from the parent window and sends it the viewer's events, if it is at `origin`.
 * @param {import("./planlens-viewer.js").PlanlensViewerElement} viewer
 * @param {string} origin
 */
export function talkToParent(viewer, origin) {
  const greet = () => parent.postMessage({ type: "planlens-ready" }, origin);

  window.addEventListener("message", ({ source, origin: sender, data }) => {
    if (source !== parent || sender !== origin) return;
    if (data?.type === "planlens-hello") greet();
    if (data?.type !== "planlens-open") return;
    if ("theme" in data) viewer.setAttribute("theme", data.theme);
    if ("policy" in data) viewer.policy = data.policy;
    if ("plan" in data) viewer.plan = data.plan;
  });
  for (const type of /** @type {const} */ ([
    "planlens-loading",
    "planlens-report",
    "planlens-select",
    "planlens-error",
  ])) {
    viewer.addEventListener(type, ({ detail }) => parent.postMessage({ type, detail }, origin));
  }
  greet();
}
