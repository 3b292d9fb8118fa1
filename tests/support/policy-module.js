// The built policy module, called through its bare interface.

import { readFileSync } from "node:fs";
import path from "node:path";
import { ROOT } from "./recorded.js";

export const policyModule = new WebAssembly.Module(readFileSync(path.join(ROOT, "dist/planlens_policy.wasm")));

export function startPolicy() {
  const { memory, alloc, dealloc, check, compare, status } = new WebAssembly.Instance(policyModule).exports;

  function copyIn(contents) {
    const bytes = Buffer.isBuffer(contents) ? contents : Buffer.from(contents);
    const pointer = alloc(bytes.length) >>> 0;
    new Uint8Array(memory.buffer).set(bytes, pointer);
    return [pointer, bytes.length];
  }

  function call(entry, ...contents) {
    const inputs = contents.map(copyIn);
    const packed = BigInt.asUintN(64, entry(...inputs.flat()));
    const output = [Number(packed >> 32n), Number(packed & 0xffffffffn)];
    const bytes = Buffer.from(new Uint8Array(memory.buffer, ...output));
    for (const block of [...inputs, output]) dealloc(...block);
    return bytes;
  }

  const reply = (plan, options = "") => call(check, plan, options);

  /** Takes all the memory but this much. The pages are never written, so they cost address space only. */
  function leaveFree(bytes) {
    const spared = alloc(bytes);
    for (let size = 2 ** 30; size >= 2 ** 17; size /= 2) while (alloc(size) !== 0);
    dealloc(spared, bytes);
  }

  return {
    memoryBytes: () => memory.buffer.byteLength,
    leaveFree,
    reply,
    status,
    compare: (reviewed, current, options = "") => JSON.parse(call(compare, reviewed, current, options).toString()),
    check: (plan, options) => JSON.parse(reply(plan, options).toString()),
  };
}
