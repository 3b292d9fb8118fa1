// The recipes that apply only what was reviewed. Their scripts run with OpenTofu, and the services are imitated.

import assert from "node:assert/strict";
import { chmodSync, copyFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { ENV, LEDGER, applyLedger, bash, folderWith, pullRequest, readText, run } from "./harness.js";
import { runAction } from "./runner.js";

const GITHUB = parse(readText("examples/github/gated-apply.yml")).jobs;
const GITLAB = parse(readText("examples/gitlab/gated-apply.gitlab-ci.yml"));

/** A checkout in which release 1 is applied. */
function deployed() {
  const { checkout } = pullRequest({ "infra/main.tf": LEDGER }, {});
  applyLedger(path.join(checkout, "infra"));
  return checkout;
}

function release(checkout) {
  return JSON.parse(readText(checkout, "infra/terraform.tfstate")).resources[0].instances[0].attributes.triggers_replace
    .value;
}

/** A PATH on which a program is this script. */
function pathWith(program, script) {
  const folder = folderWith({ [program]: `#!/usr/bin/env bash\nset -eu\n${script}` });
  chmodSync(path.join(folder, program), 0o755);
  return [folder, ENV.PATH].join(path.delimiter);
}

/** Runs a job's scripts and the Action, up to the first that fails. Steps with a condition only publish. */
async function githubJob({ steps }, cwd, env) {
  let action;
  for (const step of steps.filter((it) => !it.if)) {
    if (step.run) {
      const { stdout } = run(0, bash(`bash -e -c "$SCRIPT" >&2 && echo 0 || echo $?`), {
        cwd,
        env: { ...env, SCRIPT: step.run },
      });
      if (Number(stdout) !== 0) return { status: Number(stdout) };
    } else if (step.uses.startsWith("OWNER/")) {
      const filled = ([name, value]) => [name, value.replace("${{ runner.temp }}", env.RUNNER_TEMP)];
      const inputs = { command: "planlens", ...Object.fromEntries(Object.entries(step.with).map(filled)) };
      action = await runAction(cwd, { inputs, github: {}, env });
      if (action.status !== 0) break;
    }
  }
  return action;
}

const GH = `
case "$*" in
  "api repos/team/infra/commits/merge/pulls "*) jq -r "\${@: -1}" <<<"$PULLS" ;;
  "run list "*"--commit last-push "*) jq -r "\${@: -1}" <<<"$RUNS" ;;
  "run download 7 --name reviewed --dir "*) cp "$ARTIFACT" "\${@: -1}" ;;
  *) exit 1 ;;
esac`;

test("GitHub: the comment says what a push changed, and only the last push's plan is applied", async () => {
  const [cwd, cache] = [deployed(), folderWith()];
  const push = async (TF_VAR_release) => {
    const { status, outputs, log } = await githubJob(GITHUB.review, cwd, { RUNNER_TEMP: cache, TF_VAR_release });
    assert.equal(status, 0, log);
    return readText(outputs["markdown-file"]);
  };
  assert.doesNotMatch(await push("2"), /Since the last push/);
  assert.match(
    await push("3"),
    /^<!-- planlens -->.*#### Since the last push.*triggers_replace: was to be "2", now "3"/s,
  );
  assert.match(await push("3"), /The plan is the same/);

  const merge = async (env) => {
    const { status } = await githubJob(GITHUB.apply, cwd, {
      PATH: pathWith("gh", GH),
      RUNNER_TEMP: folderWith(),
      GITHUB_REPOSITORY: "team/infra",
      GITHUB_SHA: "merge",
      ARTIFACT: path.join(cache, "reviewed.json"),
      PULLS: JSON.stringify([{ head: { sha: "open" } }, { merged_at: "today", head: { sha: "last-push" } }]),
      RUNS: '[{"databaseId": 7}]',
      TF_VAR_release: "3",
      ...env,
    });
    return [status, release(cwd)];
  };
  for (const env of [{ TF_VAR_release: "2" }, { PULLS: "[]" }, { RUNS: "[]" }, { ARTIFACT: "expired" }]) {
    assert.deepEqual(await merge(env), [1, "1"], JSON.stringify(env));
  }
  assert.deepEqual(await merge({}), [0, "3"]);
});

test("the Action: a damaged last report only shows, and a missing reviewed one fails", async () => {
  const cwd = deployed();
  run(0, bash("tofu -chdir=infra plan -out=tfplan && cp infra/tfplan other.tfplan"), { cwd });
  writeFileSync(path.join(cwd, "last.json"), '{"format_version": "1.1", "verdict": "pass", "plans": [');
  const action = (inputs) =>
    runAction(cwd, { inputs: { command: "planlens", plans: "infra/tfplan\nother.tfplan", ...inputs }, github: {} });
  const { status, summary } = await action({ report: "last.json" });
  assert.equal(status, 0);
  assert.match(summary, /Since the last push.*Cannot tell/s);
  assert.equal((await action({ reviewed: "last.json" })).outputs.verdict, "pass");
  assert.equal((await action({ reviewed: "absent.json" })).outputs.verdict, "error");
  assert.match((await action({ reviewed: "last.json", report: "./last.json" })).log, /::error .*name one file/);
  run(0, bash("tofu -chdir=infra plan -var release=2 -out=../other.tfplan"), { cwd });
  assert.equal((await action({ reviewed: "last.json" })).outputs.verdict, "blocked");
});

const CURL = `
[[ $* == *"Authorization: Bearer token"* ]]
case "\${@: -1}" in
  api/projects/1/repository/commits/merge/merge_requests) echo "$REQUESTS" ;;
  api/projects/1/merge_requests/5) echo '{"head_pipeline": {"id": 6}}' ;;
  api/projects/1/pipelines/6/jobs*) echo "[{\\"id\\": 7, \\"name\\": \\"review\\", \\"status\\": \\"$STATUS\\"}]" ;;
  api/projects/1/jobs/7/artifacts/reviewed.json) cat "$ARTIFACT" ;;
  *) exit 22 ;;
esac`;

test("GitLab: only the merged request's plan is applied", () => {
  const [cwd, ARTIFACT] = [deployed(), path.join(folderWith(), "artifact")];
  const job = (status, { script }, env) =>
    run(status, bash(script.join("\n")), { cwd, env: { ...GITLAB.variables, TF_VAR_release: "2", ...env } });
  job(0, GITLAB.review, { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main" });
  copyFileSync(path.join(cwd, GITLAB.review.artifacts.paths[0]), ARTIFACT);
  const merged = {
    PATH: pathWith("curl", CURL),
    REVIEW_TOKEN: "token",
    CI_API_V4_URL: "api",
    CI_PROJECT_ID: "1",
    CI_COMMIT_SHA: "merge",
    REQUESTS: '[{"iid": 4, "state": "opened"}, {"iid": 5, "state": "merged"}]',
    STATUS: "success",
    ARTIFACT,
  };
  for (const env of [{ TF_VAR_release: "3" }, { REQUESTS: "[]" }, { STATUS: "failed" }, { ARTIFACT: "expired" }]) {
    job(1, GITLAB.apply, { ...merged, ...env });
    assert.equal(release(cwd), "1", JSON.stringify(env));
  }
  job(0, GITLAB.apply, merged);
  assert.equal(release(cwd), "2");
});
