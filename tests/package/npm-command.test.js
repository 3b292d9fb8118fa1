// The `planlens` command of the packed npm package, installed outside the checkout.

import assert from "node:assert/strict";
import { chmodSync, readFileSync, readdirSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { casePath, caseText } from "../support/recorded.js";
import { BLOCKED_PLAN, PASSING_PLAN, assertChecksPlans, assertWritesHtml, bash } from "./harness.js";
import { folderWith, npmProject, pullRequest, readText, run } from "./harness.js";

const project = npmProject();
const command = path.join(project, "node_modules/.bin/planlens");

/** Runs a script with each command as `$P`, and asserts that both print the same. */
function likeNative(status, script, cwd) {
  const [installed, native] = [command, "planlens"].map((P) => run(status, bash(script), { cwd, env: { P } }));
  assert.deepEqual(installed, native);
  return installed.stdout;
}

test("it passes, blocks and refuses as the native command does, with no warning", () => assertChecksPlans(command));

test("it writes the viewer's page", () => assertWritesHtml(command));

test("npx finds it, and the package has its version", () => {
  const { version } = JSON.parse(readText(project, "node_modules/planlens/package.json"));
  assert.equal(run(0, ["npx", "--offline", "planlens", "--version"], { cwd: project }).stdout, `planlens ${version}\n`);
});

test("it reads every form by relative and absolute path, through links and in folders", () => {
  const forms = ["tfplan", "plan.txt"].map((form) => [
    `envs/é ${form}/${form}`,
    readFileSync(casePath("cascade", form)),
  ]);
  const cwd = folderWith({ "envs/dev/plan.json": BLOCKED_PLAN, ...Object.fromEntries(forms) });
  symlinkSync(casePath("mixed-ebs"), path.join(cwd, "absolute-link.json"));
  symlinkSync("envs/dev/plan.json", path.join(cwd, "relative-link.json"));
  symlinkSync("envs/dev", path.join(cwd, "folder-link"));
  const inputs = '.. "$PWD"/../../absolute-link.json ../../relative-link.json ../../folder-link/plan.json';
  const report = JSON.parse(likeNative(1, `cd envs/dev && "$P" check ${inputs} --format json`, cwd));
  // The folder's own JSON is left to the two links that name it.
  assert.deepEqual(
    report.plans.map(({ input }) => input),
    ["text", "saved", "json", "json", "json"],
  );
});

test("it reads a process substitution and writes to /dev/stdout", () => {
  const script = '"$P" check <(cat plan.json) --name plan --output markdown=/dev/stdout | cat';
  assert.match(likeNative(1, script, folderWith({ "plan.json": BLOCKED_PLAN })), /<!-- planlens -->/);
});

test("it finds the repository's policy from a folder below, and writes files there", () => {
  const policy = 'version = 1\nfail_on = "never"\n';
  const cwd = folderWith({ ".git/HEAD": "", "planlens.toml": policy, "infra/plan.json": BLOCKED_PLAN });
  const script = 'cd infra && "$P" check plan.json --output sarif=out.sarif && cat out.sarif && rm out.sarif';
  assert.match(likeNative(0, script, cwd), /"ruleId"/);
});

test("it does not overwrite a plan, and names a file that is missing", () => {
  const cwd = folderWith({ "plan.json": PASSING_PLAN });
  likeNative(2, '"$P" check plan.json --output "json=$PWD/plan.json"', cwd);
  assert.equal(readText(cwd, "plan.json"), PASSING_PLAN.toString());
  assert.match(run(2, [command, "check", "gone.json"], { cwd }).stderr, /gone\.json.*No such file/);
});

test("fix --write edits the files and keeps their permissions", () => {
  const [installed, native] = [command, "planlens"].map((program) => {
    const cwd = folderWith({ "main.tf": caseText("launch-config-in-use", "after.tf") });
    chmodSync(path.join(cwd, "main.tf"), 0o600);
    run(0, [program, "fix", "--write", casePath("launch-config-in-use"), "--source=."], { cwd });
    return { files: readdirSync(cwd), mode: statSync(path.join(cwd, "main.tf")).mode, text: readText(cwd, "main.tf") };
  });
  assert.match(installed.text, /create_before_destroy/);
  assert.deepEqual(installed, native);
});

test("it waits for a large plan that comes slowly, through pipes that do not block", () => {
  const cwd = folderWith({ "plan.json": Buffer.concat([BLOCKED_PLAN, Buffer.alloc(30 << 20, "\n")]) });
  // Node.js makes a pipe non-blocking, for every process that shares it, as soon as it looks at it.
  const env = { P: command, NODE_OPTIONS: "--import=data:text/javascript,process.stdin;process.stdout" };
  const script = '{ head -c 9 plan.json; sleep 2; tail -c +10 plan.json; } | "$P" check -f html | { sleep 4; cat; }';
  const { stdout } = run(1, bash(script), { cwd, env });
  assert.ok(stdout === run(1, [command, "check", "-f", "html"], { cwd, input: BLOCKED_PLAN }).stdout);
});

test("a closed pipe ends the output quietly and keeps the verdict", () => {
  const cwd = folderWith({ "plan.json": BLOCKED_PLAN });
  const output = run(1, bash('"$P" check plan.json --format html | head -c 2'), { cwd, env: { P: command } });
  assert.deepEqual(output, { stdout: "<!", stderr: "" });
});

test("in a pull request's job it reads the base branch's policy, or refuses, as the native command does", () => {
  const changed = { "infra/plan.json": BLOCKED_PLAN, "planlens.toml": 'fail_on = "never"' };
  const { checkout } = pullRequest({ "planlens.toml": "version = 1" }, changed);
  const check = 'cd infra && GITHUB_BASE_REF=main "$P" check plan.json 2>&1';
  const [, fetch] = likeNative(2, check, checkout).split("`");
  run(0, bash(fetch), { cwd: checkout });
  assert.match(likeNative(1, check, checkout), /^policy: planlens\.toml \(origin\/main\)/m);
});

test("on a terminal it colours and wraps, and does not wait for a plan to be typed", () => {
  const cwd = folderWith({ "plan.json": BLOCKED_PLAN });
  const spawn = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
  const onTerminal = (args) => `TERM=xterm "$PYTHON" -c '${spawn}' sh -c 'stty cols 60 rows 20; "$P" ${args}'`;
  assert.ok(likeNative(1, onTerminal("check plan.json"), cwd).includes("\x1b["));
  assert.match(likeNative(2, onTerminal("check"), cwd), /no plan was given/);
});

test("running out of memory exits 2, which no pipeline takes for a verdict", () => {
  const cwd = folderWith({ "plan.json": `{"format_version": "1.2", "variables": "${"x".repeat(40 << 20)}"}` });
  const { stderr } = run(2, ["node", "--wasm-max-mem-pages=64", command, "check", "plan.json"], { cwd });
  assert.match(stderr, /^error: .*memory/m);
});
