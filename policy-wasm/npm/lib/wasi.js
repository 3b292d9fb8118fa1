// Runs a WASI command under Node.js so that it behaves as a native one would.

import { setFlagsFromString } from "node:v8";
import { gitImports } from "./git.js";

const EAGAIN = 6;
const RETRY_MILLISECONDS = 1;

/** @typedef {(...args: (number | bigint)[]) => number} SystemCall */

/**
 * @param {BufferSource} module
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<number>} The exit code.
 */
export async function runCommand(module, args, env) {
  // Some releases of Node.js crash when memory is collected during a "fast" call into WASI.
  setFlagsFromString("--no-turbo-fast-api-calls");
  const { WASI } = await importQuietly();
  const wasi = new WASI({ version: "preview1", args, env, preopens: { "/": "/" }, returnOnExit: true });
  const calls = Object.entries(wasi.wasiImport).map(([name, call]) => [name, withUnsignedPointers(call)]);
  /** @type {Record<string, SystemCall>} */
  const system = Object.fromEntries(calls);
  system.fd_read = blocking(system.fd_read);
  system.fd_write = blocking(system.fd_write);
  // Node.js follows links by their text, which fails for /dev/stdin and `<(…)`. Unasked, it leaves them to the system.
  const open = system.path_open;
  system.path_open = (folder, _followLinks, ...rest) => open(folder, 0, ...rest);
  const planlens = gitImports(() => /** @type {WebAssembly.Memory} */ (instance.exports.memory));
  /** @type {{instance: WebAssembly.Instance}} */
  const { instance } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system, planlens });
  return wasi.start(instance);
}

/** Loading `node:wasi` warns that it is experimental, which a user can do nothing about. */
async function importQuietly() {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return await import("node:wasi");
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * A pointer above 2 GiB reaches JavaScript as a negative number, which Node.js refuses.
 * @param {SystemCall} call
 * @returns {SystemCall}
 */
function withUnsignedPointers(call) {
  return (...args) => call(...args.map((value) => (typeof value === "number" ? value >>> 0 : value)));
}

/**
 * Waits for a pipe that some other program, often Node.js itself, has made non-blocking.
 * @param {SystemCall} call
 * @returns {SystemCall}
 */
function blocking(call) {
  const neverSignalled = new Int32Array(new SharedArrayBuffer(4));
  return (...args) => {
    for (;;) {
      const errno = call(...args);
      if (errno !== EAGAIN) return errno;
      Atomics.wait(neverSignalled, 0, 0, RETRY_MILLISECONDS);
    }
  };
}
