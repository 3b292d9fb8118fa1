#!/usr/bin/env node
// The `planlens` command: the native command's own code, built for WASI.

import { readFileSync } from "node:fs";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { runCommand } from "../lib/wasi.js";

const COULD_NOT_ANALYSE = 2;

/** @param {string} name */
const packaged = (name) => fileURLToPath(new URL(`../dist/${name}`, import.meta.url));

try {
  // WASI has no current folder and no window size.
  const env = {
    ...process.env,
    PWD: process.cwd(),
    ...(isatty(1) && process.stdout.columns > 0 && { COLUMNS: String(process.stdout.columns) }),
  };
  const args = ["planlens", ...process.argv.slice(2)];
  process.exitCode = await runCommand(readFileSync(packaged("planlens-command.wasm")), args, env);
} catch (error) {
  // Left uncaught, this would exit 1, which means that a plan was understood and blocked.
  const isTrap = error instanceof WebAssembly.RuntimeError;
  const advice = isTrap ? "; WebAssembly may be out of memory, which the native command has more of" : "";
  console.error(`error: planlens stopped (${error})${advice}`);
  process.exitCode = COULD_NOT_ANALYSE;
}
