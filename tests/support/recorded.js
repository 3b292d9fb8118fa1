// The recorded plans, and what the native command says about them.

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";

export const ROOT = path.join(import.meta.dirname, "../..");

export const COMMAND = process.env.PLANLENS ?? path.join(ROOT, "target/debug/planlens");
/** The same command with the viewer built in, which the browser suite puts beside it. */
export const COMMAND_WITH_VIEWER = `${COMMAND}-with-viewer`;
const FORMS = /^(plan.*\.(json|jsonl|txt)|tfplan|apply.*\.(txt|jsonl))$/;

/** Every recorded input under tests/, in every form. */
export function recordedInputs() {
  const files = readdirSync(path.join(ROOT, "tests"), { recursive: true });
  return files
    .filter((file) => FORMS.test(path.basename(file)))
    .sort()
    .map((file) => path.join(ROOT, "tests", file));
}

export function casePath(name, form = "plan.json") {
  return path.join(ROOT, "tests/cases", name, form);
}

export function caseText(name, form = "plan.json") {
  return readFileSync(casePath(name, form), "utf8");
}

/** This process's variables, without those by which the command would take it for a pull request's job. */
export function outsideCi() {
  const fromService = /^(GITHUB|CI|SYSTEM_PULLREQUEST|BITBUCKET|BUILDKITE|CODEBUILD|CHANGE|PULL|BASE|HEAD)_/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !fromService.test(name)));
}

/** Runs `planlens check` on a file, from the file's folder, so that its bare name is the source. */
export function nativeCheck(file, format = "json", command = COMMAND, flags = []) {
  const { error, status, stdout, stderr } = spawnSync(
    command,
    ["check", path.basename(file), "--format", format, ...flags],
    {
      cwd: path.dirname(file),
      env: outsideCi(),
      encoding: "utf8",
      maxBuffer: Infinity,
    },
  );
  if (error) throw error;
  return { status, stdout, stderr };
}

/** The source files of `tests/origins/blocks.toml`, by name. */
export function blocksStack() {
  const stack = readFileSync(path.join(ROOT, "tests/origins/blocks.toml"), "utf8");
  return Object.fromEntries(
    [...stack.matchAll(/^"(\w+\.tf)" = '''\n(.*?)'''/gms)].map(([, name, text]) => [name, text]),
  );
}
