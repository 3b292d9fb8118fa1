// planlens with real OpenTofu and conftest. `terraform_data` needs no provider or network.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT } from "../support/recorded.js";
import { BLOCKED_PLAN, KEEP_LEDGER, LEDGER, PASSING_PLAN, applyLedger, bash, folderWith } from "./harness.js";
import { run, waiver, writeFiles } from "./harness.js";

const NEXT_RELEASE = { TF_VAR_release: "2" };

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
