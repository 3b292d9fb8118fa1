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
  compile() {
    const text = atob(inlined("module"));
    return WebAssembly.compile(new Uint8Array(text.length).map((_, index) => text.charCodeAt(index)));
  },
});

const reportViewer = document.querySelector("planlens-viewer");
if (reportViewer) reportViewer.plan = new File([inlined("report")], "report");
