// Runs action.yml's steps as GitHub's runner does, as far as this Action depends on it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { ROOT } from "../support/recorded.js";
import { ENV, folderWith, readText } from "./harness.js";

export const ACTION = parse(readText("action.yml"));

/** Fills in expressions of the form `${{ a.b || c.d }}`. */
function evaluate(template, context) {
  const lookUp = (name) => name.split(".").reduce((value, key) => value?.[key], context);
  return template.replace(/\$\{\{ (.*?) \}\}/g, (_, names) => names.split(" || ").map(lookUp).find(Boolean) ?? "");
}

function evaluateEach(entries, context, templateOf = (value) => value) {
  return Object.fromEntries(Object.entries(entries).map(([key, value]) => [key, evaluate(templateOf(value), context)]));
}

export async function runAction(workspace, { inputs, github, env }) {
  const defaults = evaluateEach(ACTION.inputs, { github }, (input) => input.default ?? "");
  const context = { github, inputs: { ...defaults, ...inputs }, steps: {} };
  const result = { status: 0, log: "", summary: "" };
  for (const step of ACTION.runs.steps) {
    if (result.status !== 0) break;
    const files = folderWith({ output: "", summary: "" });
    const child = spawn(step.shell, ["-eo", "pipefail", "-c", `exec 2>&1; ${evaluate(step.run, context)}`], {
      cwd: path.resolve(workspace, evaluate(step["working-directory"] ?? ".", context)),
      stdio: ["ignore", "pipe", "inherit"],
      env: {
        ...ENV,
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_BASE_REF: github.event?.pull_request?.base.ref ?? "",
        GITHUB_REPOSITORY: "team/infra",
        GITHUB_OUTPUT: path.join(files, "output"),
        GITHUB_STEP_SUMMARY: path.join(files, "summary"),
        RUNNER_TEMP: files,
        RUNNER_OS: "Linux",
        RUNNER_ARCH: "X64",
        ...env,
        ...evaluateEach(step.env, context),
      },
    });
    const [log, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
    Object.assign(result, { status, log: result.log + log, summary: result.summary + readText(files, "summary") });
    const outputs = [...readText(files, "output").matchAll(/^(.*?)=(.*)$/gm)].map((match) => match.slice(1));
    context.steps[step.id] = { outputs: Object.fromEntries(outputs) };
  }
  return { ...result, outputs: evaluateEach(ACTION.outputs, context, (output) => output.value) };
}
