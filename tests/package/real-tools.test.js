// planlens with real OpenTofu, Terragrunt and conftest. `terraform_data` needs no provider or network.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/recorded.js";
import { BLOCKED_PLAN, KEEP_LEDGER, LEDGER, PASSING_PLAN, applyLedger, bash, folderWith } from "./harness.js";
import { readText, run, waiver, writeFiles } from "./harness.js";

const NEXT_RELEASE = { TF_VAR_release: "2", TG_NON_INTERACTIVE: "true", TG_TF_PATH: "tofu" };

/** Whether each plan's one finding, which must be the ledger's, blocks. */
function ledgerBlocks({ stdout }) {
  return JSON.parse(stdout).plans.map(({ source, findings }) => {
    assert.deepEqual(
      findings.map(({ rule, address }) => [rule, address]),
      [["keep-ledger", "terraform_data.ledger"]],
    );
    return [source, findings[0].blocks];
  });
}

test("a policy blocks OpenTofu's plan in every form, and a waiver lets it pass", () => {
  const cwd = folderWith({ "main.tf": LEDGER });
  applyLedger(cwd);
  const plan = "tofu plan -out=tfplan >text && tofu show -json tfplan >json && tofu plan -json >stream";
  run(0, bash(plan), { cwd, env: NEXT_RELEASE });
  const forms = ["tfplan", "text", "json", "stream"];
  const flags = ["--format=json", "--allow=hidden-values"];
  const check = (status) => run(status, ["planlens", "check", ...flags, ...forms], { cwd });
  const each = (blocks) => forms.map((form) => [form, blocks]);

  check(0);
  writeFiles(cwd, { "planlens.toml": KEEP_LEDGER });
  assert.deepEqual(ledgerBlocks(check(1)), each(true));
  writeFiles(cwd, { "planlens.toml": KEEP_LEDGER + waiver() });
  assert.deepEqual(ledgerBlocks(check(0)), each(false));
});

/** Two applied Terragrunt units with the same addresses. */
function appliedUnits(root, policy) {
  const unit = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n';
  const cwd = folderWith({ "root.hcl": root, "planlens.toml": policy });
  for (const name of ["dev", "prod"]) writeFiles(path.join(cwd, name), { "main.tf": LEDGER, "terragrunt.hcl": unit });
  run(0, bash("terragrunt run --all -- apply"), { cwd, env: { ...NEXT_RELEASE, TF_VAR_release: "1" } });
  return { cwd, env: NEXT_RELEASE };
}

test("the Terragrunt hook fails the unit that has no waiver, wherever its plan is saved", () => {
  const units = appliedUnits(readText("examples/terragrunt/root.hcl"), KEEP_LEDGER + waiver("dev"));
  const terragrunt = (status, args, env) =>
    run(status, bash(`terragrunt ${args} 2>&1`), { ...units, env: { ...units.env, ...env } }).stdout;

  assert.match(terragrunt(0, "run --working-dir dev -- plan"), /The ledger was exported/);
  assert.match(terragrunt(1, "run --all -- plan"), /the ledger may not be replaced/);
  // This leaves a passing plan behind, which the next runs must not take for theirs.
  terragrunt(0, "run --working-dir prod -- plan", { TF_VAR_release: "1" });
  assert.match(terragrunt(2, "run --working-dir prod -- plan -out elsewhere"), /prod: it cannot be read/);
  assert.match(terragrunt(1, "run --working-dir prod -- plan -out=elsewhere"), /may not be replaced/);
  assert.match(terragrunt(1, "run --all --out-dir saved -- plan"), /may not be replaced/);
});

test("Terragrunt's --json-out-dir and its console output each give a plan for every unit", () => {
  const units = appliedUnits("", KEEP_LEDGER + waiver("*dev*"));
  run(0, bash("terragrunt run --all --json-out-dir plans -- plan >console 2>&1"), units);
  const check = (input) => ledgerBlocks(run(1, ["planlens", "check", "--format=json", input], units)).sort();
  assert.deepEqual(check("plans"), [
    ["plans/dev/tfplan.json", false],
    ["plans/prod/tfplan.json", true],
  ]);
  assert.deepEqual(check("console"), [
    ["console#dev", false],
    ["console#prod", true],
  ]);
});

test("conftest runs the Rego example over the report", () => {
  const conftest = (status, input) => {
    const report = run(status.planlens, ["planlens", "check", "--format=json"], { cwd: folderWith(), input }).stdout;
    const command = ["conftest", "test", "--policy", "examples/rego", "--parser", "json", "--output", "json", "-"];
    const [{ failures = [] }] = JSON.parse(run(status.conftest, command, { cwd: ROOT, input: report }).stdout);
    return failures.map(({ msg }) => msg).join("\n");
  };
  assert.equal(conftest({ planlens: 0, conftest: 0 }, PASSING_PLAN), "");
  assert.match(conftest({ planlens: 1, conftest: 1 }, BLOCKED_PLAN), /planlens blocks this plan/);
  assert.match(conftest({ planlens: 2, conftest: 1 }, "{}"), /could not analyse/);

  const pages = 'resource "terraform_data" "page" {\n  count = 6\n  triggers_replace = terraform_data.ledger.id\n}';
  const cwd = folderWith({ "main.tf": LEDGER + pages });
  applyLedger(cwd);
  const cascade = run(0, bash("tofu plan -out=tfplan >&2 && tofu show -json tfplan"), { cwd, env: NEXT_RELEASE });
  assert.equal(
    conftest({ planlens: 0, conftest: 1 }, cascade.stdout),
    "terraform_data.ledger replaces 6 other resources",
  );
});
