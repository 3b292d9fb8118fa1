// The recipe of docs/drift.md, run night after night with the real OpenTofu.

import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ENV, LEDGER, applyLedger, bash, folderWith, readText, run, writeFiles } from "./harness.js";

const [JOB, SUM_UP] = [...readText("docs/drift.md").matchAll(/```sh\n(.*?)```/gs)].map((block) => block[1]);
const ROOTS = ["envs/dev", "envs/prod", "shared"];

test("the nightly recipe fails on what is new, and on a job that fails or does not run", () => {
  const tools = folderWith({ terraform: '#!/bin/sh\nexec tofu "$@"\n' });
  chmodSync(path.join(tools, "terraform"), 0o755);
  const env = { PATH: [tools, ENV.PATH].join(path.delimiter) };
  const modules = Object.fromEntries(ROOTS.map((root) => [`${root}/main.tf`, LEDGER]));
  const cwd = folderWith({ ...modules, "roots.txt": ROOTS.join("\n") });
  for (const root of ROOTS) applyLedger(path.join(cwd, root));
  const night = (status, roots) => {
    for (const ROOT of roots) run(0, bash(JOB), { cwd, env: { ...env, ROOT } });
    return run(status, bash(SUM_UP), { cwd }).stdout;
  };

  assert.match(night(0, ROOTS), /^3 jobs: 3 clean,/m);
  assert.deepEqual(readdirSync(path.join(cwd, "last-night/shared")), ["report.json"]);
  assert.ok(!existsSync(path.join(cwd, "shared/tfplan")));

  writeFiles(cwd, { "envs/prod/terraform.tfvars": 'release = "2"' });
  assert.match(night(1, ROOTS), /^ {2}unapplied +envs\/prod +\[new, was clean\]/m);
  assert.match(night(0, ROOTS), /nothing is new/);

  // A clean plan that was left behind must not stand for one that fails.
  run(0, ["tofu", "-chdir=envs/dev", "plan", "-out=tfplan"], { cwd });
  writeFiles(cwd, { "envs/dev/main.tf": "resource {" });
  const last = night(2, ["envs/dev", "envs/prod"]);
  assert.match(last, /^ {2}failed +envs\/dev +\[new, was clean\]/m);
  assert.match(last, /^ {2}missing +shared +\[new, was clean\]/m);
  for (const file of ["summary.md", "summary.html"]) {
    assert.match(readText(cwd, file), /3 jobs: 0 clean, 0 drifted, 1 unapplied, 1 failed, 1 missing/);
  }
  assert.match(night(1, ["envs/prod"]), /^ {2}missing +shared +It has no report/m);
});
