// The script of a single-file report, which holds the module and the report as text.

import { defineViewer } from "./element.js";

/**
 * @param {string} id
 * @returns {string}
 */
function inlined(id) {
  return document.getElementById(id)?.textContent ?? "";
}

defineViewer({
  async compile() {
    const text = atob(inlined("module"));
    const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  },
});

const reportViewer = document.querySelector("planlens-viewer");
if (reportViewer) reportViewer.plan = new File([inlined("report")], "report");
