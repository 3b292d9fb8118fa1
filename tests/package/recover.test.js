// The manual's recipe for a failed apply, with real OpenTofu.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bash, folderWith, readText, run, writeFiles } from "./harness.js";

const CONFIGURATION = `
variable "release" { default = "1" }
resource "terraform_data" "gate" {
  triggers_replace = var.release
  provisioner "local-exec" { command = "test \${var.release} = 1 || test -e mended" }
}
resource "terraform_data" "node" {
  for_each   = toset(["it's $(here)"])
  depends_on = [terraform_data.gate]
  lifecycle { create_before_destroy = true }
}
`;

test("the recipe's commands, run as printed, make the plan that was predicted", () => {
  const cwd = folderWith({ "main.tf": CONFIGURATION });
  run(0, bash("tofu init -input=false && tofu apply -auto-approve"), { cwd });
  const next = { cwd, env: { TF_VAR_release: "2" } };
  const recipe = readText("docs/recover.md").split("```sh\n")[1].split("```")[0];
  const replacing = recipe.replace("plan -out", 'plan -replace="$NODE" -out').replaceAll("terraform ", "tofu ");
  const NODE = `terraform_data.node["it's $(here)"]`;
  const { stdout } = run(1, bash(replacing), { cwd, env: { ...next.env, NODE } });
  assert.match(stdout, /tainted +terraform_data\.gate/);

  const report = run(1, ["planlens", "recover", "tfplan", "apply.txt", "--format=json"], next);
  const { commands, next_plan } = JSON.parse(report.stdout).plans[0].recovery;
  writeFiles(cwd, { mended: "" });
  for (const { command } of commands) if (command) run(0, bash(command), next);

  const made = JSON.parse(run(0, ["planlens", "check", "next.tfplan", "--format=json"], next).stdout).plans[0].changes;
  const spell = ({ action, address, deposed }) => `${action} ${address}${deposed ? " (deposed)" : ""}`;
  assert.deepEqual(next_plan.map(spell), made.map(spell));
  assert.ok(made.some(({ address }) => address === NODE));
  run(0, bash("tofu apply next.tfplan && tofu plan -detailed-exitcode"), next);
});
