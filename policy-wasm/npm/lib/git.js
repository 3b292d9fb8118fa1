// Runs `git` for the WASI command, which cannot start a program itself (cli/src/base/git.rs).

import { spawnSync } from "node:child_process";

/**
 * @param {() => WebAssembly.Memory} memory
 * @returns {WebAssembly.ModuleImports}
 */
export function gitImports(memory) {
  /** @type {Uint8Array} */
  let reply;
  let succeeded = false;
  return {
    /** @type {(request: number, length: number) => number} */
    git_run(request, length) {
      const { args, env } = JSON.parse(Buffer.from(memory().buffer, request >>> 0, length).toString());
      // Windows looks for a program in the current folder first, which is the pull request's.
      const cwd = new URL(".", import.meta.url);
      const result = spawnSync("git", args, { cwd, env: { ...process.env, ...env }, maxBuffer: Infinity });
      succeeded = result.status === 0;
      if (result.error) reply = Buffer.from(`it cannot be run: ${result.error.message}`);
      else reply = succeeded ? result.stdout : result.stderr;
      return reply.length;
    },
    /** @type {(buffer: number) => boolean} */
    git_reply(buffer) {
      new Uint8Array(memory().buffer).set(reply, buffer >>> 0);
      return succeeded;
    },
  };
}
