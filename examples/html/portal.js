/**
 * @param {string} id
 * @param {string} text
 */
function show(id, text) {
  document.getElementById(id)?.replaceChildren(text);
}

// The element's events bubble.
document.body.addEventListener("planlens-report", ({ detail }) => show("verdict", detail.verdict));
document.body.addEventListener("planlens-select", ({ detail }) => show("selected", detail?.address ?? "nothing"));

// The frame may be on any origin. It talks only to the one that its URL names.
const viewerUrl = new URL("/index.html", location.href);
viewerUrl.searchParams.set("origin", location.origin);
const frame = /** @type {HTMLIFrameElement} */ (document.querySelector("iframe"));

window.addEventListener("message", async ({ source, origin, data }) => {
  if (source !== frame.contentWindow || origin !== viewerUrl.origin) return;
  if (data.type === "planlens-report") show("frame-verdict", data.detail.verdict);
  if (data.type === "planlens-ready") {
    const plan = await (await fetch("/examples/mixed-ebs.json")).blob();
    frame.contentWindow?.postMessage({ type: "planlens-open", plan }, viewerUrl.origin);
  }
});
frame.src = viewerUrl.href;
