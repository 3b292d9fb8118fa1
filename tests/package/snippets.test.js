// The GitLab and Atlantis examples. Their commands run for real, and are held to the services' contracts.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { casePath } from "../support/recorded.js";
import { KEEP_LEDGER, LEDGER, applyLedger, bash, folderWith, pullRequest } from "./harness.js";
import { readText, run, waiver } from "./harness.js";

/** Runs the GitLab job on a merge request that replaces the ledger, and returns its reports. */
function gitlabJob(status, targetFiles, changedFiles) {
  const { script, variables, artifacts } = parse(readText("examples/gitlab/planlens.gitlab-ci.yml")).plan;
  const { checkout } = pullRequest({ "infra/main.tf": LEDGER, ...targetFiles }, changedFiles);
  applyLedger(path.join(checkout, "infra"));
  const env = { ...variables, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main", TF_VAR_release: "2", TMPDIR: folderWith() };
  run(status, bash(script.join("\n")), { cwd: checkout, env });
  return Object.fromEntries(Object.entries(artifacts.reports).map(([kind, file]) => [kind, readText(checkout, file)]));
}

test("GitLab: a merge request cannot waive its own finding, and gets its three reports", () => {
  const reports = gitlabJob(1, { "planlens.toml": KEEP_LEDGER }, { "planlens.toml": KEEP_LEDGER + waiver() });
  const [{ check_name, severity, location, description, fingerprint }] = JSON.parse(reports.codequality);
  assert.deepEqual([check_name, severity, location.path], ["keep-ledger", "blocker", "infra/main.tf"]);
  assert.ok(description && fingerprint && location.lines.begin > 0);
  assert.deepEqual(JSON.parse(reports.terraform), { create: 1, update: 0, delete: 1 });
  assert.match(reports.junit, /<failure /);
});

test("GitLab: the target branch's waiver counts, and so does its having no policy", () => {
  gitlabJob(0, { "planlens.toml": KEEP_LEDGER + waiver() }, {});
  gitlabJob(0, {}, { "planlens.toml": KEEP_LEDGER });
});

test("GitLab: the default branch has a report to compare with, which hides no finding", () => {
  const { rules, script, artifacts } = parse(readText("examples/gitlab/planlens.gitlab-ci.yml"))["plan-reference"];
  assert.deepEqual(rules, [{ if: "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH" }]);
  const cwd = folderWith();
  run(0, bash(script.join("\n")), { cwd });
  assert.deepEqual(JSON.parse(readText(cwd, artifacts.reports.codequality)), []);
});

/** What the policy check prints for a recorded case, in a pull request that tries to switch it off. */
function atlantisCheck(status, SHOWFILE) {
  const { repos, workflows, policies } = parse(readText("examples/atlantis/repos.yaml"));
  const [show, step] = workflows[repos[0].workflow].policy_check.steps;
  assert.equal(show, "show");
  const serverPolicy = path.join(folderWith({ "planlens.toml": "version = 1" }), "planlens.toml");
  const script = step.run.replace(policies.policy_sets[0].path, `'${serverPolicy}'`);
  const cwd = folderWith({ "planlens.toml": 'version = 1\nfail_on = "never"' });
  return run(status, ["sh", "-c", script], { cwd, env: { SHOWFILE, REPO_REL_DIR: "envs/failover" } }).stdout;
}

test("Atlantis: old and new releases both read the right verdict from the text", () => {
  const releases = [(text) => /fail/i.test(text), (text) => /^\s*(FAIL|$)|[1-9]\d* failure|failures": \[/.test(text)];
  const blocked = atlantisCheck(0, casePath("mixed-ebs"));
  const passing = atlantisCheck(0, casePath("volume-grown"));
  for (const fails of releases) assert.deepEqual([fails(blocked), fails(passing)], [true, false]);
  assert.match(blocked, /^FAIL - envs\/failover - dual-ownership - /m);
  atlantisCheck(2, "/dev/null");
});

test("Atlantis: an approval survives a mended finding, and not a new one or one that grows", () => {
  const advised = (file) => readText(file).match(/policy_item_regex: "\(\?m\)(.*?)"/)[1];
  assert.equal(advised("docs/outputs.md"), advised("examples/atlantis/repos.yaml"));
  const items = (...names) => {
    const change = { actions: ["delete"], before: { skip_final_snapshot: true }, after: null };
    const resource_changes = names.map((name) => ({ address: `aws_db_instance.${name}`, change }));
    const folder = folderWith({ plan: JSON.stringify({ format_version: "1.2", resource_changes }) });
    return atlantisCheck(0, path.join(folder, "plan")).match(new RegExp(advised("docs/outputs.md"), "gm"));
  };
  const approved = items("a[0]", "b");
  const isApproved = (...names) => items(...names).every((item) => approved.includes(item));
  assert.ok(isApproved("a[0]", "b") && isApproved("b"));
  assert.ok(!isApproved("a[0]", "c") && !isApproved("a[0]", "a[1]", "b"));
});
