// The example hosts of the bare policy module.

import assert from "node:assert/strict";
import { chmodSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, casePath } from "../support/recorded.js";
import { folderWith, provided, run } from "./harness.js";

const HOSTS = { "host.mjs": process.execPath, "host.py": provided("PYTHON") };
const PLAN = casePath("mixed-ebs", "tfplan");
const NATIVE = ["planlens", "check", PLAN, "--no-config", "--name=plan"];
const cached = { env: { XDG_CACHE_HOME: folderWith() } };

function command(script) {
  return [HOSTS[script], path.join(ROOT, "examples/hosts", script), path.join(ROOT, "dist/planlens_policy.wasm")];
}

for (const script of Object.keys(HOSTS)) {
  const host = (status, plan, options = {}) => run(status, [...command(script), plan, JSON.stringify(options)], cached);

  test(`${script} prints the command's report, with its exit code`, () => {
    assert.deepEqual(run(1, [...command(script), PLAN], cached), run(1, [...NATIVE, "--format=json"]));
    for (const [format, status] of Object.entries({ markdown: 1, sarif: 1, junit: 1, atlantis: 0 })) {
      assert.deepEqual(host(status, PLAN, { format }), run(status, [...NATIVE, `--format=${format}`]));
    }
    host(0, PLAN, { format: "markdown", fail_on: "never" });
  });

  test(`${script} holds a waiver to today's date`, () => {
    const rules = new Set(JSON.parse(host(1, PLAN).stdout).plans[0].findings.map(({ rule }) => rule));
    const until = (day) =>
      [...rules].map((rule) => `[[waiver]]\nrule = "${rule}"\nreason = "Known."\nexpires = "${day}"\n`).join("");
    host(0, PLAN, { policy: until("2999-01-01") });
    host(1, PLAN, { policy: until("2020-01-01") });
    host(0, PLAN, { policy: until("2020-01-01"), today: "2019-01-01" });
  });

  test(`${script} exits with 2 on a refusal, and on an error of its own`, () => {
    assert.equal(JSON.parse(host(2, "/dev/null", { format: "atlantis" }).stdout).error.code, "empty");
    assert.match(host(2, "absent").stderr, /^error: .*absent/);
  });
}

test("host.py reuses the compiled module, unless it is damaged or others could have written it", () => {
  const check = () => run(1, [...command("host.py"), PLAN], cached);
  const expected = check();
  const folder = path.join(cached.env.XDG_CACHE_HOME, "planlens");
  const entry = path.join(folder, ...readdirSync(folder));
  const isRewrittenAfter = (change) => {
    change();
    const before = statSync(entry).ino;
    assert.deepEqual(check(), expected);
    return statSync(entry).ino !== before;
  };
  assert.ok(!isRewrittenAfter(() => {}));
  assert.ok(isRewrittenAfter(() => writeFileSync(entry, readFileSync(entry).subarray(0, -1))));
  assert.ok(isRewrittenAfter(() => chmodSync(entry, 0o666)));
  chmodSync(folder, 0o777);
  assert.match(check().stderr, /no private folder/);
});
