import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { check } from "../released/ec0bd34/host.mjs";
import { ROOT, casePath } from "../support/recorded.js";

const wasm = readFileSync(path.join(ROOT, "dist/planlens_policy.wasm"));
const stored = (name) => readFileSync(path.join(ROOT, "tests/released/ec0bd34", name), "utf8");
const plan = readFileSync(casePath("database-encrypted"));

test("a released host gets each status, with the documented reply", () => {
  const blocked = check(wasm, plan, {});
  assert.equal(blocked.status, 1);
  assert.equal(JSON.parse(blocked.reply).plans[0].findings[0].rule, "data-loss");

  const refused = check(wasm, Buffer.from('{"version": 4, "lineage": "a", "resources": []}'), { format: "text" });
  assert.deepEqual([refused.status, JSON.parse(refused.reply).error.code], [2, "not-a-plan"]);
});

test("a released host can pass every documented option", () => {
  const { status, reply } = check(wasm, plan, {
    policy: stored("policy.toml"),
    baseline: stored("baseline.json"),
    format: "markdown",
    source: "database-encrypted/plan.json",
    today: "2026-12-29",
    fail_on: "error",
    allow: ["name-clash:aws_db_instance.*"],
    show_values: true,
    root: "envs/dev",
    anchor: "main.tf",
    max_bytes: 60000,
  });
  assert.equal(status, 0, reply);
  assert.match(reply, /in the baseline/);
});
