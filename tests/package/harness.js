// What the package tests share: folders outside the checkout, programs, Git and a small configuration.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { ROOT, casePath, outsideCi } from "../support/recorded.js";

const scratch = mkdtempSync(path.join(tmpdir(), "planlens "));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Something that `cargo xtask test package` has built or installed. */
export function provided(variable) {
  assert.ok(process.env[variable], `${variable} is not set; run these tests with \`cargo xtask test package\``);
  return process.env[variable];
}

/** The native command is on PATH, and none of the user's settings for Git, OpenTofu or planlens apply. */
export const ENV = {
  ...Object.fromEntries(Object.entries(outsideCi()).filter(([name]) => !/^(GIT|TF_|TG_|PLANLENS|.*COLOR)/.test(name))),
  PATH: [path.dirname(provided("PLANLENS")), process.env.PATH].join(path.delimiter),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  TF_CLI_CONFIG_FILE: "/dev/null",
};

export const BLOCKED_PLAN = readFileSync(casePath("mixed-ebs"));
export const PASSING_PLAN = readFileSync(casePath("volume-grown"));

/** Any change of the variable `release` replaces the ledger. */
export const LEDGER = `
variable "release" { default = "1" }
resource "terraform_data" "ledger" { triggers_replace = var.release }
`;

export const KEEP_LEDGER = `
version = 1
[[rule]]
id = "keep-ledger"
message = "the ledger may not be replaced"
when = { type = "terraform_data", action = "replace" }
`;

export function waiver(plan = "*") {
  return `[[waiver]]\nrule = "keep-ledger"\nplan = "${plan}"\nreason = "The ledger was exported."\n`;
}

/** A new folder with these files. Its path has a space, to catch missing quotes. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(path.join(scratch, "test-"));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
}

export function readText(...segments) {
  return readFileSync(path.resolve(ROOT, ...segments), "utf8");
}

/** Runs a program, asserts its exit code, and returns what it printed. */
export function run(expectedStatus, [program, ...args], { env, ...options } = {}) {
  const settings = { env: { ...ENV, ...env }, encoding: "utf8", maxBuffer: Infinity, ...options };
  const { error, status, stdout, stderr } = spawnSync(program, args, settings);
  if (error) throw error;
  assert.equal(
    status,
    expectedStatus,
    `${program} ${args.join(" ")} exited ${status}\n${stdout.slice(-4000)}\n${stderr}`,
  );
  return { stdout, stderr };
}

export function bash(script) {
  return ["bash", "-euo", "pipefail", "-c", script];
}

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  return run(0, ["git", ...identity, ...args], { cwd }).stdout.trim();
}

/** Commits these files, and returns the commit's id. */
export function commit(repository, files) {
  writeFiles(repository, files);
  git(repository, "add", "--all");
  git(repository, "commit", "--allow-empty", "--message=Change");
  return git(repository, "rev-parse", "HEAD");
}

/** A shallow checkout of a branch that changes some files of `main`, as CI services make one. */
export function pullRequest(baseFiles, changedFiles) {
  const origin = folderWith();
  git(origin, "init", "--initial-branch=main");
  const base = commit(origin, baseFiles);
  git(origin, "switch", "--create", "change");
  commit(origin, changedFiles);
  const checkout = folderWith();
  git(checkout, "clone", "--depth=1", `file://${origin}`, ".");
  return { base, checkout, origin };
}

/** Applies `LEDGER` in a folder, so that the next release replaces it. */
export function applyLedger(cwd) {
  run(0, bash("tofu init -input=false && tofu apply -auto-approve"), { cwd });
}

/** Asserts that an installed command passes, blocks, refuses, compares and recovers as the tested one does. */
export function assertChecksPlans(command) {
  const applied = (file) => readFileSync(path.join(ROOT, "tests/recover/not-recreated", file));
  const cwd = folderWith({
    "blocked.json": BLOCKED_PLAN,
    "passing.json": PASSING_PLAN,
    "notes.txt": "no plan",
    tfplan: applied("tfplan"),
    "apply.txt": applied("apply.txt"),
  });
  for (const [status, words] of [
    [0, "check passing.json"],
    [1, "check blocked.json"],
    [2, "check notes.txt"],
    [0, "compare blocked.json blocked.json"],
    [1, "compare passing.json blocked.json"],
    [1, "recover tfplan apply.txt"],
  ]) {
    const args = [...words.split(" "), "--format", "json"];
    assert.deepEqual(run(status, [command, ...args], { cwd }), run(status, ["planlens", ...args], { cwd }));
  }
}

/** Asserts that an installed command writes the viewer's page with no help from its surroundings. */
export function assertWritesHtml(command) {
  const { stdout } = run(1, [command, "check", "--format", "html"], { cwd: folderWith(), input: BLOCKED_PLAN });
  assert.match(stdout, /^<!doctype html>/i);
  assert.ok(stdout.includes('"rule":"dual-ownership"'));
}

/** A new project with the packed npm package installed. */
export function npmProject(files) {
  const cwd = folderWith({ "package.json": '{"type": "module"}', ...files });
  run(0, ["npm", "install", "--offline", "--no-audit", "--no-fund", provided("PLANLENS_TARBALL")], { cwd });
  return cwd;
}
