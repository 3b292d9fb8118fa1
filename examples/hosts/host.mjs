// The bare policy module under Node.js: node host.mjs planlens_policy.wasm PLAN [OPTIONS_JSON]

import { readFileSync } from "node:fs";

/** @typedef {(...args: number[]) => number} Call */
/** @typedef {{memory: WebAssembly.Memory, alloc: Call, status: Call, check: (...args: number[]) => bigint}} Exports */

const [PASSED, BLOCKED, COULD_NOT_ANALYSE] = [0, 1, 2];

/**
 * @param {string} modulePath
 * @param {string} planPath
 * @param {string} [given]
 */
async function main(modulePath, planPath, given) {
  // The module has no clock, and without a date no waiver with an expiry applies.
  const options = { today: new Date().toISOString().slice(0, "YYYY-MM-DD".length), ...JSON.parse(given || "{}") };
  const { instance } = await WebAssembly.instantiate(readFileSync(modulePath));
  const { memory, alloc, check, status } = /** @type {Exports} */ (instance.exports);

  /** @param {Uint8Array} bytes */
  function copyIn(bytes) {
    const pointer = alloc(bytes.length) >>> 0;
    if (pointer !== 0) new Uint8Array(memory.buffer).set(bytes, pointer);
    return [pointer, bytes.length];
  }

  // A host that keeps the instance also passes these two buffers and the reply to `dealloc`.
  const buffers = [readFileSync(planPath), Buffer.from(JSON.stringify(options))].flatMap(copyIn);
  const reply = BigInt.asUintN(64, check(...buffers));
  process.stdout.write(new Uint8Array(memory.buffer, Number(reply >> 32n), Number(reply & 0xffffffffn)));
  // Atlantis reads the verdict from the text, and lets nobody approve a failed step.
  return status() === BLOCKED && options.format === "atlantis" ? PASSED : status();
}

/**
 * Node's own exit code for an exception is 1, which would mean "blocked".
 * @param {Error} error
 */
function fail(error) {
  console.error(`error: ${error.message}`);
  return (process.exitCode = COULD_NOT_ANALYSE);
}

process.stdout.on("error", (error) => error.code === "EPIPE" || fail(error));
const [modulePath, planPath, options] = process.argv.slice(2);
process.exitCode = await main(modulePath, planPath, options).catch(fail);
