import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { policyModule, startPolicy } from "../support/policy-module.js";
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

const many = (count, make) => Array.from({ length: count }, (_, number) => make(number));
const planOf = (changes) => JSON.stringify({ format_version: "1.2", resource_changes: changes });
const changed = (number, actions, before, after) => ({
  address: `aws_s3_object.o${number}`,
  change: { actions, before, after, replace_paths: actions.length > 1 ? [["items"]] : [] },
});
const objects = (side) => ({ items: many(60_000, (number) => ({ a: number, b: side, c: [side] })) });

// Each takes many times its own size to analyse, in another way.
const DENSE_PLANS = {
  "one huge update": () => planOf([changed(0, ["update"], objects(0), objects(1))]),
  "one huge replacement": () => planOf([changed(0, ["delete", "create"], objects(0), objects(1))]),
  "a huge document in a string": () => planOf([changed(0, ["create"], null, { body: JSON.stringify(objects(0)) })]),
  "a long list of numbers": () => planOf([changed(0, ["create"], null, { items: many(500_000, () => 1) })]),
  "nested lists": () => planOf([changed(0, ["create"], null, { items: many(100_000, () => [[[[[[[[1]]]]]]]]) })]),
  "objects with unlike names": () =>
    planOf([changed(0, ["no-op"], { items: many(200_000, (n) => ({ [n]: 1 })) }, null)]),
  "many tiny changes": () => planOf(many(30_000, (number) => changed(number, ["delete", "create"], {}, {}))),
  gzip: () => gzipSync(planOf([changed(0, ["create"], null, { items: many(500_000, () => 1) })])),
  "plan text with a long list": () =>
    [
      "  # aws_s3_object.o will be created",
      '  + resource "aws_s3_object" "o" {',
      "      + items = [",
      many(200_000, () => "          + 1,").join("\n"),
      "        ]\n    }\n\nPlan: 1 to add, 0 to change, 0 to destroy.",
    ].join("\n"),
};

for (const [name, make] of Object.entries(DENSE_PLANS)) {
  test(`under any memory limit the module answers and never traps: ${name}`, () => {
    const plan = Buffer.from(make());
    let refusals = 0;
    for (let limit = plan.length + 2 ** 22; ; limit = Math.ceil(limit * 1.15)) {
      const policy = startPolicy();
      policy.leaveFree(limit);
      const { error, verdict } = policy.check(plan);
      if (verdict) break;
      assert.equal(error.code, "too-large");
      assert.ok(limit < 2 ** 30, "it is refused even with a gigabyte");
      refusals += 1;
    }
    assert.ok(refusals > 0);
  });
}
