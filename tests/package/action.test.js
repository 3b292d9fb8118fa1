// The GitHub Action's scripts, run against local Git repositories and a local release server.

import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { parse, stringify } from "yaml";
import { serve } from "../browser/server.js";
import { ROOT, blocksStack, casePath } from "../support/recorded.js";
import { BLOCKED_PLAN, PASSING_PLAN, commit, folderWith, git, provided, pullRequest } from "./harness.js";
import { readText, run } from "./harness.js";
import { ACTION, runAction } from "./runner.js";

const STRICT = "version = 1\n";
const LENIENT = 'version = 1\nfail_on = "never"\n';
const PLAN = { "infra/tfplan": readFileSync(casePath("mixed-ebs", "tfplan")) };
const USUAL = { command: "planlens", plans: "infra/tfplan" };

function onPullRequest(verdict, baseFiles, changedFiles, inputs) {
  return inCheckout(verdict, pullRequest(baseFiles, { ...PLAN, ...changedFiles }), inputs);
}

async function inCheckout(verdict, { base, checkout, head, env }, inputs) {
  const github = { event: { pull_request: { base: { ref: "main", sha: base }, head } } };
  const result = await runAction(checkout, { inputs: { ...USUAL, ...inputs }, github, env });
  assert.deepEqual(
    [result.outputs.verdict, result.status],
    [verdict, ["pass", "blocked", "error"].indexOf(verdict)],
    result.log,
  );
  return { ...result, checkout };
}

function baselineOf(files) {
  const command = ["planlens", "check", "infra/tfplan", "--format=baseline"];
  return run(files === PLAN ? 1 : 0, command, { cwd: folderWith(files) }).stdout;
}

test("a blocked plan gets annotations, a summary, SARIF and a comment", async () => {
  const { log, summary, outputs, checkout } = await onPullRequest("blocked", {}, {});
  assert.match(log, /^::error .*file=infra\/\w+\.tf,line=\d+/m);
  assert.match(summary, /dual-ownership/);
  assert.match(readText(outputs["markdown-file"]), /^<!-- planlens -->/);
  const { results } = JSON.parse(readText(outputs["sarif-file"])).runs[0];
  assert.ok(results.some(({ ruleId }) => ruleId === "dual-ownership"));
  assert.equal(git(checkout, "status", "--porcelain"), "");
});

test("a pull request cannot loosen, add or bring its own policy", async () => {
  const edited = await onPullRequest("blocked", { "planlens.toml": STRICT }, { "planlens.toml": LENIENT });
  assert.match(edited.log, /^::warning .*planlens\.toml differs from the one in/m);
  const added = await onPullRequest("blocked", {}, { "planlens.toml": LENIENT, "infra/planlens.toml": LENIENT });
  assert.match(added.log, /^::warning .*takes effect once it is merged/m);
  await onPullRequest("blocked", {}, { "ci/my policy.toml": LENIENT }, { config: "ci/my policy.toml" });
});

test("a central policy binds the repository's own policy, and the inputs", async () => {
  const central = (text) => ({ "central-policy": path.join(folderWith({ "org.toml": text }), "org.toml") });
  const { log } = await onPullRequest("error", { "planlens.toml": LENIENT }, {}, central(STRICT));
  assert.match(log, /`fail_on` cannot be loosened: .*org\.toml/);
  await onPullRequest("pass", { "planlens.toml": LENIENT }, {}, central('open.fail_on = "never"'));
  await onPullRequest("blocked", {}, { "planlens.toml": LENIENT }, central('open.fail_on = "never"'));
  for (const loosening of [{ "fail-on": "never" }, { args: "--format=atlantis" }, { args: "--help" }]) {
    await onPullRequest("error", {}, {}, { ...central(STRICT), ...loosening });
  }
  await onPullRequest("error", {}, { "org.toml": LENIENT }, { "central-policy": "org.toml" });
});

test("the base branch's policy counts, by commit or by name", async () => {
  await onPullRequest("pass", { "planlens.toml": LENIENT }, { "planlens.toml": STRICT });
  await onPullRequest("pass", { "ci/p.toml": LENIENT }, {}, { config: "./ci/p.toml", "policy-ref": "main" });
  const request = pullRequest({ "planlens.toml": LENIENT }, { ...PLAN, "planlens.toml": STRICT });
  await inCheckout("pass", request, { "policy-ref": request.base });
  await inCheckout("blocked", request, { "policy-ref": "" });
});

test("from a subfolder, the nearest policy of the base counts, the root's included", async () => {
  const inFolder = { "working-directory": "infra", plans: "tfplan" };
  await onPullRequest("pass", { "planlens.toml": STRICT, "infra/planlens.toml": LENIENT }, {}, inFolder);
  const { log } = await onPullRequest(
    "pass",
    { "planlens.toml": LENIENT },
    { "infra/planlens.toml": STRICT },
    inFolder,
  );
  assert.match(log, /^policy: planlens\.toml \(/m);
  await onPullRequest("pass", { "planlens.toml": LENIENT }, {}, { ...inFolder, "policy-ref": "" });
});

test("the policy and the baseline are those of the base branch now, not of `base.sha` or a tag", async () => {
  for (const [files, inputs] of [
    [{ "planlens.toml": LENIENT }, {}],
    [{ "known.json": baselineOf(PLAN) }, { baseline: "known.json" }],
  ]) {
    const request = pullRequest(files, PLAN);
    await inCheckout("pass", request, inputs);
    git(request.origin, "switch", "main");
    commit(request.origin, { "planlens.toml": STRICT, "known.json": baselineOf({ "infra/tfplan": PASSING_PLAN }) });
    git(request.origin, "tag", "main", request.base);
    await inCheckout("blocked", request, inputs);
  }
});

test("in a fork's checkout, the policy is still the base repository's", async () => {
  const { origin } = pullRequest({ "planlens.toml": STRICT }, {});
  const fork = pullRequest({ "planlens.toml": LENIENT }, PLAN);
  const server = folderWith();
  git(server, "clone", "--bare", origin, "team/infra");
  git(server, "clone", "--bare", fork.origin, "stranger/infra.git");
  git(fork.checkout, "remote", "set-url", "origin", `file://${server}/stranger/infra.git`);
  const head = { repo: { full_name: "Stranger/infra" } };
  await inCheckout("blocked", { ...fork, head, env: { GITHUB_SERVER_URL: `file://${server}` } });
});

test("without the right to fetch, it needs a checkout that has the base branch", async () => {
  const request = pullRequest({ "planlens.toml": LENIENT }, PLAN);
  git(request.checkout, "remote", "set-url", "origin", folderWith());
  assert.match((await inCheckout("error", request)).log, /^::error .*fetch-depth: 0/m);
  git(request.checkout, "fetch", request.origin, "main:refs/remotes/origin/main");
  assert.match((await inCheckout("pass", request)).log, /^::notice .*cannot fetch main/m);
});

test("a baseline counts only once it is merged", async () => {
  const known = baselineOf(PLAN);
  await onPullRequest("blocked", {}, { "known.json": known }, { baseline: "known.json" });
  await onPullRequest("pass", { "known.json": known }, {}, { baseline: "known.json" });
});

test("a merge queue has a base too, and a push uses its own policy", async () => {
  const { checkout } = pullRequest({}, { ...PLAN, "planlens.toml": LENIENT });
  const verdict = async (event) => (await runAction(checkout, { inputs: USUAL, github: { event } })).outputs.verdict;
  assert.equal(await verdict({ merge_group: { base_ref: "refs/heads/main" } }), "blocked");
  assert.equal(await verdict({}), "pass");
});

test("inputs of several lines become one argument each", async () => {
  const files = { "a plan.json": BLOCKED_PLAN, "-b.json": PASSING_PLAN };
  const plans = "a plan.json\r\n\n  -b.json\n";
  const { plans: reports } = JSON.parse(
    readText((await onPullRequest("blocked", {}, files, { plans, args: "--output\njson=r.json" })).checkout, "r.json"),
  );
  assert.deepEqual(reports.map(({ source }) => source).sort(), ["-b.json", "a plan.json"]);
  const allow = reports.flatMap(({ findings }) => findings.map(({ rule }) => `${rule}:*`)).join("\n");
  await onPullRequest("pass", {}, files, { plans, allow });
  await onPullRequest("pass", {}, files, { plans, "fail-on": "never" });
});

/** A pull request that removes a block, with its plan. */
function removal() {
  const { "main.tf": main, "spare.tf": spare } = blocksStack();
  const plan = readFileSync(path.join(ROOT, "tests/origins/plans/block-removed.tfplan"));
  return pullRequest(
    { "infra/main.tf": main, "infra/spare.tf": spare },
    { "infra/tfplan": plan, "infra/spare.tf": "# Nothing is left.\n" },
  );
}

async function firstOrigin(request, inputs) {
  const all = { args: "--output=json=r.json", "fail-on": "never", ...inputs };
  const { checkout, log } = await inCheckout("pass", request, all);
  return { ...JSON.parse(readText(checkout, "r.json")).plans[0].origins[0], log };
}

test("the edit behind a plan is named, and a base out of reach is only a notice", async () => {
  const request = removal();
  assert.equal((await firstOrigin(request, {})).certainty, "certain");
  assert.equal((await firstOrigin(request, { "base-ref": "" })).certainty, "inferred");
  const { certainty, log } = await firstOrigin(request, { "base-ref": "no-such-branch" });
  assert.equal(certainty, "inferred");
  assert.match(log, /^::notice .*cannot fetch no-such-branch/m);
});

test("a shallow checkout of the merge is compared with its first parent, wherever the base branch is now", async () => {
  const { base, origin } = removal();
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  git(origin, "switch", "--create", "merge", "main");
  git(origin, ...author, "merge", "--no-ff", "--no-edit", "change");
  const checkout = folderWith();
  git(checkout, "clone", "--depth=1", `file://${origin}`, ".");
  git(origin, "switch", "main");
  commit(origin, { "later.txt": "" });
  const env = { GITHUB_REF: "refs/pull/1/merge", GITHUB_SHA: git(checkout, "rev-parse", "HEAD") };
  assert.equal((await firstOrigin({ base, checkout, env }, {})).certainty, "certain");
});

test("a mistake in an input is an error, never a pass", async () => {
  const mistakes = [
    [{ plans: " \n" }, /'plans' is empty/],
    [{ plans: "missing.json" }, /missing\.json/],
    [{ config: "planlense.toml" }, /planlense\.toml is neither/],
    [{ config: "/etc/planlens.toml" }, /outside the repository/],
    [{ config: "../planlens.toml" }, /outside the repository/],
    [{ baseline: "missing.json" }, /missing\.json is neither/],
    [{ "policy-ref": "no-such-branch" }, /cannot fetch no-such-branch/],
  ];
  for (const [inputs, message] of mistakes) {
    assert.match((await onPullRequest("error", { "planlens.toml": LENIENT }, {}, inputs)).log, message);
  }
});

test("an input is never run as code, and starts no workflow command", async () => {
  assert.ok(ACTION.runs.steps.every((step) => !step.run.includes("${{")));
  const awkward = '$(touch marker)"; touch marker; `touch marker`\n::warning::forged';
  for (const name of ["plans", "config", "baseline", "policy-ref", "fail-on", "allow", "args"]) {
    const { log, checkout } = await onPullRequest("error", {}, {}, { [name]: awkward });
    assert.ok(!existsSync(path.join(checkout, "marker")), name);
    assert.doesNotMatch(log, /^\s*::warning::forged/m, name);
  }
});

test("at a release's tag it downloads the binary, and refuses one that fails its checksum", async (t) => {
  const release = provided("PLANLENS_RELEASE");
  const [binary, checksum] = readdirSync(release).sort();
  const asset = "planlens-x86_64-linux";
  const served = (contents) =>
    folderWith({ [asset]: contents, [`${asset}.sha256`]: readText(release, checksum).replace(binary, asset) });
  const server = await serve({
    folders: {
      "/OWNER/planlens/releases/download/v1.0.0/": served(readFileSync(path.join(release, binary))),
      "/OWNER/planlens/releases/download/v1.0.1/": served("damaged"),
    },
  });
  t.after(server.close);
  const at = (action_ref, RUNNER_ARCH = "X64") =>
    runAction(folderWith(PLAN), {
      inputs: { plans: USUAL.plans },
      github: { action_repository: "OWNER/planlens", action_ref },
      env: { GITHUB_SERVER_URL: server.origin, no_proxy: "127.0.0.1", RUNNER_ARCH },
    });
  assert.equal((await at("v1.0.0")).outputs.verdict, "blocked");
  assert.match((await at("v1.0.1")).log, /^::error .*does not match its checksum/m);
  assert.match((await at("v1.0.2")).log, /^::error .*cannot download/m);
  assert.match((await at("v1.0.0", "ARM64")).log, /^::error .*cannot download .*planlens-aarch64-linux;/m);
});

test("at any other commit it has Cargo build that commit", async () => {
  // Stands in for an optimised build of several minutes, and fails unless given the command's folder.
  const cargo = `#!/bin/sh\ngrep -q '^name = "planlens"$' "$4/Cargo.toml" && mkdir "$6/bin" && cp "$BUILT" "$6/bin/"`;
  const tools = folderWith({ cargo });
  chmodSync(path.join(tools, "cargo"), 0o755);
  const env = { PATH: `${tools}:${process.env.PATH}`, BUILT: provided("PLANLENS") };
  const result = await runAction(folderWith(PLAN), {
    inputs: { plans: USUAL.plans },
    github: { action_ref: "main" },
    env,
  });
  assert.equal(result.outputs.verdict, "blocked", result.log);
});

test("the example may upload SARIF from a private repository", () => {
  const { permissions } = parse(readText("examples/github/planlens.yml"));
  assert.deepEqual(permissions, { contents: "read", "security-events": "write", actions: "read" });
});

test("actionlint accepts the Action, its steps, the example and the release workflow", () => {
  // It reads an Action's interface but not its steps, so they are also given as a workflow's.
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]));
  const outputs = Object.fromEntries(Object.entries(ACTION.outputs).map(([name, { value }]) => [name, value]));
  const job = { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps, outputs };
  const cwd = folderWith({
    "action.yml": readText("action.yml"),
    ".github/workflows/steps.yml": stringify({ on: { workflow_call: { inputs } }, jobs: { job } }),
    ".github/workflows/example.yml": readText("examples/github/planlens.yml").replace(/OWNER\/planlens@.*/, "./"),
    ".github/workflows/gate.yml": readText("examples/github/gated-apply.yml").replace(/OWNER\/planlens@.*/g, "./"),
    ".github/workflows/release.yml": readText(".github/workflows/release.yml"),
  });
  git(cwd, "init");
  assert.match(run(0, ["actionlint", "-verbose"], { cwd }).stderr, /Found 0 errors in 4 files/);
});
