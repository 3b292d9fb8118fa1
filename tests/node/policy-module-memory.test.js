import assert from "node:assert/strict";
import { test } from "node:test";
import { policyModule } from "../support/policy-module.js";
import { caseText } from "../support/recorded.js";

test("with no memory left the module gives an error, and recovers once some is freed", () => {
  const { memory, alloc, dealloc, check, status } = new WebAssembly.Instance(policyModule).exports;
  const plan = Buffer.from(caseText("launch-config-in-use"));
  const pointer = alloc(plan.length);
  new Uint8Array(memory.buffer).set(plan, pointer);
  const reply = () => {
    const packed = BigInt.asUintN(64, check(pointer, plan.length, 0, 0));
    const block = [Number(packed >> 32n), Number(packed & 0xffffffffn)];
    const text = Buffer.from(memory.buffer, ...block).toString();
    dealloc(...block);
    return JSON.parse(text);
  };

  // These pages are never written, so they cost address space only.
  const taken = [];
  for (let size = 2 ** 30; size >= 2 ** 18; size /= 2) {
    for (let block = alloc(size); block !== 0; block = alloc(size)) taken.push([block, size]);
  }
  assert.equal(reply().error.code, "too-large");
  assert.equal(status(), 2);

  for (const block of taken) dealloc(...block);
  assert.equal(reply().verdict, "blocked");
  assert.equal(status(), 1);
});
