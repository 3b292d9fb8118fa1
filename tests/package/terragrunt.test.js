// planlens with real Terragrunt. `terraform_data` needs no provider or network.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/recorded.js";
import { KEEP_LEDGER, LEDGER, bash, folderWith, readText, run, waiver, writeFiles } from "./harness.js";

const TERRAGRUNT = { TG_NON_INTERACTIVE: "true", TG_TF_PATH: "tofu", TG_NO_COLOR: "true" };
const HOOKS = readText("examples/terragrunt/root.hcl");
const REFUSED = /the ledger may not be replaced/;

/** Applies the units in a folder, and returns a way to run more commands there. */
function applied(cwd) {
  const shell = (status, script, env) => run(status, bash(script), { cwd, env: { ...TERRAGRUNT, ...env } }).stdout;
  shell(0, "terragrunt run --all -- apply");
  return shell;
}

/** Two units with the same addresses. Each command would replace their ledgers, unless told otherwise. */
function ledgers(root, policy) {
  const unit = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n';
  const cwd = folderWith({ "root.hcl": root, "planlens.toml": policy });
  for (const name of ["dev", "prod"]) writeFiles(path.join(cwd, name), { "main.tf": LEDGER, "terragrunt.hcl": unit });
  const shell = applied(cwd);
  return (status, script, release = "2") => shell(status, `${script} 2>&1`, { TF_VAR_release: release });
}

test("the hooks fail the plan of the unit that has no waiver, wherever it is saved", () => {
  const shell = ledgers(HOOKS, KEEP_LEDGER + waiver("dev"));
  assert.match(shell(0, "terragrunt run --working-dir dev -- plan"), /The ledger was exported/);
  assert.match(shell(1, "terragrunt run --all -- plan"), REFUSED);
  // This leaves a passing plan behind, which the next runs must not take for theirs.
  shell(0, "terragrunt run --working-dir prod -- plan", "1");
  for (const flag of ["-out elsewhere", "-out=elsewhere"]) {
    assert.match(shell(1, `terragrunt run --working-dir prod -- plan ${flag}`), REFUSED);
  }
  assert.match(shell(1, "terragrunt run --all --out-dir saved -- plan"), REFUSED);
});

test("the hooks stop an apply before it changes anything", () => {
  const shell = ledgers(HOOKS, KEEP_LEDGER.replace('"replace"', '["replace", "delete"]') + waiver("dev"));
  const prod = "terragrunt run --working-dir prod --";
  assert.match(shell(1, `${prod} apply -auto-approve`), REFUSED);
  assert.match(shell(1, `${prod} apply -auto-approve -var release=3`, "1"), REFUSED);
  assert.match(shell(1, `${prod} destroy -auto-approve`, "1"), REFUSED);
  shell(1, `${prod} plan -out blocked`);
  assert.match(shell(1, `${prod} apply blocked`, "1"), REFUSED);
  assert.match(shell(1, "terragrunt run --all -- apply"), /\[dev\].*Apply complete! Resources: 1 added/);
  assert.match(shell(0, `${prod} plan -out passing`, "1"), /No changes/);
  assert.match(shell(0, `${prod} apply passing`, "1"), /Apply complete/);
});

test("--json-out-dir and the console output each give a plan for every unit", () => {
  const shell = ledgers("", KEEP_LEDGER + waiver("*dev*"));
  shell(0, "terragrunt run --all --json-out-dir plans -- plan >console");
  const check = (input) => {
    const { plans } = JSON.parse(shell(1, `planlens check --format=json ${input}`));
    return plans.map(({ source, findings }) => [source, ...findings.map(({ blocks }) => blocks)]).sort();
  };
  assert.deepEqual(check("plans"), [
    ["plans/dev/tfplan.json", false],
    ["plans/prod/tfplan.json", true],
  ]);
  assert.deepEqual(check("console"), [
    ["console#dev", false],
    ["console#prod", true],
  ]);
});

test("the manual's recipe names the missing plans, and the units that the apply then replaces", () => {
  const cwd = folderWith();
  cpSync(path.join(ROOT, "tests/units/live"), cwd, { recursive: true });
  const shell = applied(cwd);
  const [, recipe] = readText("docs/many-plans.md").match(/```sh\n(.*?)\n```/s);
  const check = (status, env) => {
    shell(status, `${recipe} --output json=report.json`, env);
    return JSON.parse(readText(cwd, "report.json"));
  };
  const sources = (list) => list.map(({ source }) => source);

  assert.deepEqual(sources(check(1, { TF_VAR_size: "0" }).errors), ["prod/app", "prod/db"]);
  const log = shell(1, "terragrunt run --all -- plan 2>&1", { TF_VAR_size: "0" });
  const { plans } = JSON.parse(run(1, ["planlens", "check", "--format=json"], { cwd, input: log }).stdout);
  assert.deepEqual(sources(plans).sort(), ["stdin#dns", "stdin#prod/db", "stdin#prod/vpc"]);

  const edit = { RANGE: "10.1.0.0/16" };
  const staleIn = (report) => report.plans.filter(({ caveats }) => caveats.some(({ code }) => code === "stale-inputs"));
  const stale = staleIn(check(0, edit));
  assert.deepEqual(sources(stale), ["plans/prod/app/tfplan.json", "plans/prod/db/tfplan.json"]);
  assert.ok(stale.every(({ changes }) => changes.length === 0));
  shell(0, "terragrunt run --all --out-dir saved -- plan >console 2>&1", edit);
  for (const input of ["saved", "console"]) {
    const report = JSON.parse(shell(0, `planlens check ${input} --expect run.json --dependencies units.json -f json`));
    assert.equal(staleIn(report).length, 2, input);
  }
  const replaced = shell(0, "terragrunt run --all -- apply 2>&1", edit).matchAll(
    /\[(\S+)\].*Apply complete.* 1 destroyed/g,
  );
  assert.deepEqual([...replaced].map(([, unit]) => unit).sort(), ["prod/app", "prod/db", "prod/vpc"]);
});
