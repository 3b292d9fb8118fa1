// The example hosts of the bare policy module.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { ROOT, casePath } from "../support/recorded.js";
import { provided, run } from "./harness.js";

const HOSTS = { "host.mjs": process.execPath, "host.py": provided("PYTHON") };

for (const [script, interpreter] of Object.entries(HOSTS)) {
  const host = [interpreter, path.join(ROOT, "examples/hosts", script), path.join(ROOT, "dist/planlens_policy.wasm")];

  test(`${script} prints the command's report, with its exit code`, () => {
    const plan = casePath("mixed-ebs", "tfplan");
    const native = ["planlens", "check", plan, "--no-config", "--name=plan"];
    assert.deepEqual(run(1, [...host, plan]), run(1, [...native, "--format=json"]));
    assert.deepEqual(
      run(0, [...host, plan, '{"format": "markdown", "fail_on": "never"}']),
      run(0, [...native, "--format=markdown", "--fail-on=never"]),
    );
  });

  test(`${script} passes on a refusal`, () => {
    assert.equal(JSON.parse(run(2, [...host, "/dev/null"]).stdout).error.code, "empty");
  });
}
