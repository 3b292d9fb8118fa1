// The policy module behind a JavaScript API. index.d.ts documents it.

import { readModule } from "#read-module";

/** @import * as Api from "./index.d.ts" */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} alloc
 * @property {(...pointersAndLengths: number[]) => bigint} check
 * @property {() => number} status
 */

const PASSED = 0;
const COULD_NOT_ANALYSE = 2;

/** @type {WebAssembly.Module | undefined} */
let compiled;

export class PlanlensError extends Error {
  /**
   * @param {Api.ErrorCode} code
   * @param {string} message
   * @param {ErrorOptions} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.name = "PlanlensError";
    this.code = code;
  }
}

/** @type {typeof Api.check} */
export async function check(plan, options) {
  return JSON.parse((await render(plan, "json", options)).text);
}

/** @type {typeof Api.render} */
export async function render(plan, format, options = {}) {
  const today = options.today ?? new Date().toISOString().slice(0, "YYYY-MM-DD".length);
  const inputs = [await toBytes(plan), await toBytes({ ...options, today, format })];
  compiled ??= await WebAssembly.compile(await readModule());
  // An instance never shrinks, so each call has its own and no plan outlives it.
  const { exports } = await WebAssembly.instantiate(compiled);
  const { status, text } = call(/** @type {Exports} */ (exports), inputs);
  if (status === COULD_NOT_ANALYSE) {
    const { code, message } = JSON.parse(text).error;
    throw new PlanlensError(code, message);
  }
  return { verdict: status === PASSED ? "pass" : "blocked", text };
}

/**
 * @param {Exports} exports
 * @param {Uint8Array[]} inputs
 */
function call({ memory, alloc, check, status }, inputs) {
  const buffers = inputs.flatMap((bytes) => {
    const pointer = alloc(bytes.length) >>> 0;
    // The module answers a null pointer with its own `too-large` error.
    if (pointer !== 0) new Uint8Array(memory.buffer).set(bytes, pointer);
    return [pointer, bytes.length];
  });
  try {
    const reply = BigInt.asUintN(64, check(...buffers));
    const bytes = new Uint8Array(memory.buffer, Number(reply >> 32n), Number(reply & 0xffffffffn));
    return { status: status(), text: new TextDecoder().decode(bytes) };
  } catch (cause) {
    throw new PlanlensError("too-large", "the analysis stopped, probably for lack of memory", { cause });
  }
}

/**
 * @param {Api.Plan} input
 * @returns {Promise<Uint8Array>}
 */
async function toBytes(input) {
  if (typeof input === "string") return new TextEncoder().encode(input);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  if (input instanceof Blob) return new Uint8Array(await input.arrayBuffer());
  return toBytes(JSON.stringify(input) ?? "");
}
