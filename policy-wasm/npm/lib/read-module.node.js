import { readFile } from "node:fs/promises";

/** @returns {Promise<BufferSource>} */
export function readModule() {
  return readFile(new URL("../dist/planlens_policy.wasm", import.meta.url));
}
