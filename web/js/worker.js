// planlens-worker.js: runs one job. The page then ends the worker, which frees its memory.

import { analyse } from "./analyse.js";

self.addEventListener("message", async (/** @type {MessageEvent<import("./analyse.js").Job>} */ event) => {
  for await (const update of analyse(event.data)) {
    self.postMessage(update, { transfer: "piece" in update ? [update.piece.buffer] : [] });
  }
  self.postMessage(null);
});
