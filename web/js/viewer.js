// planlens-viewer.js: the element, with its module and its worker beside it.

import { defineViewer } from "./element.js";

// Bundlers recognise these two `new URL` forms, and copy the files that they name.
defineViewer({
  async compile() {
    const response = await fetch(new URL("./planlens-viewer.wasm", import.meta.url));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // Compiling as it streams would need the host to send the right media type.
    return WebAssembly.compile(await response.arrayBuffer());
  },
  startWorker: () => new Worker(new URL("./planlens-worker.js", import.meta.url), { type: "module" }),
});
