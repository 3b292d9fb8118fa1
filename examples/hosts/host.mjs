// The bare policy module under Node.js: node host.mjs planlens_policy.wasm PLAN [OPTIONS_JSON]

import { readFileSync } from "node:fs";

/** @typedef {(...args: number[]) => number} Call */
/** @typedef {{memory: WebAssembly.Memory, alloc: Call, status: Call, check: (...args: number[]) => bigint}} Exports */

const [modulePath, planPath, options = ""] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(modulePath));
const { memory, alloc, check, status } = /** @type {Exports} */ (instance.exports);

/** @param {Uint8Array} bytes */
function copyIn(bytes) {
  const pointer = alloc(bytes.length) >>> 0;
  if (pointer !== 0) new Uint8Array(memory.buffer).set(bytes, pointer);
  return [pointer, bytes.length];
}

// A host that keeps the instance also passes these two buffers and the reply to `dealloc`.
const reply = BigInt.asUintN(64, check(...copyIn(readFileSync(planPath)), ...copyIn(Buffer.from(options))));
process.stdout.write(new Uint8Array(memory.buffer, Number(reply >> 32n), Number(reply & 0xffffffffn)));
process.exitCode = status();
