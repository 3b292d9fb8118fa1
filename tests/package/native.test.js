// The native command as people get it: from `cargo install --git`, and from a release.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "../support/recorded.js";
import { BLOCKED_PLAN, assertChecksPlans, assertWritesHtml, folderWith, git, provided, run } from "./harness.js";

/** Commits the working tree elsewhere, so that uncommitted changes are tested too. */
function snapshotUrl() {
  // Cargo keeps a clone of each URL for good, so the URL stays the same between runs.
  const repository = path.join(provided("CARGO_TARGET_DIR"), "snapshot.git");
  mkdirSync(repository, { recursive: true });
  git(repository, "init", "--bare");
  const snapshot = (...args) => git(ROOT, `--git-dir=${repository}`, "--work-tree=.", ...args);
  snapshot("add", "--all");
  if (snapshot("status", "--porcelain")) snapshot("commit", "--message=Snapshot");
  return pathToFileURL(repository).href;
}

test("cargo install --git gives the command, which writes a static page", () => {
  const cwd = folderWith();
  // The tests' own build folder has the dependencies compiled already.
  const quickly = ["--debug", "--target-dir", provided("CARGO_TARGET_DIR")];
  run(0, ["cargo", "install", "--locked", "--git", snapshotUrl(), "--root", cwd, ...quickly], { cwd });
  assert.deepEqual(readdirSync(path.join(cwd, "bin")), ["planlens"]);

  const command = path.join(cwd, "bin/planlens");
  assertChecksPlans(command);
  const { stdout } = run(1, [command, "check", "--format", "html"], { cwd, input: BLOCKED_PLAN });
  assert.match(stdout, /^<!doctype html>.*planlens blocked.*dual-ownership/s);
  assert.doesNotMatch(stdout, /<script/);
});

test("the release binary matches its checksum, needs no library, and holds the viewer", () => {
  const cwd = provided("PLANLENS_RELEASE");
  const [binary, checksum] = readdirSync(cwd).sort();
  assert.equal(run(0, ["sha256sum", "--check", checksum], { cwd }).stdout, `${binary}: OK\n`);
  const { stdout: headers } = run(0, ["readelf", "--program-headers", "--dynamic", binary], { cwd });
  assert.doesNotMatch(headers, /INTERP|NEEDED/);
  assertChecksPlans(path.join(cwd, binary));
  assertWritesHtml(path.join(cwd, binary));
});
