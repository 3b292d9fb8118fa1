// The policy module behind a JavaScript API. index.d.ts documents it.

import { readModule } from "#read-module";

/** @import * as Api from "./index.d.ts" */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} alloc
 * @property {(...pointersAndLengths: number[]) => bigint} check
 * @property {(...pointersAndLengths: number[]) => bigint} compare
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
  const { status, text } = await ask("check", [plan], { ...options, format });
  return { verdict: status === PASSED ? "pass" : "blocked", text };
}

/** @type {typeof Api.compare} */
export async function compare(reviewed, current, options) {
  return JSON.parse((await renderComparison(reviewed, current, "json", options)).text);
}

/** @type {typeof Api.renderComparison} */
export async function renderComparison(reviewed, current, format, options = {}) {
  const { status, text } = await ask("compare", [reviewed, current], { ...options, format });
  return { code: /** @type {0 | 1 | 2} */ (status), text };
}

/**
 * @param {"check" | "compare"} name
 * @param {Api.Plan[]} plans
 * @param {{ today?: string, format: string }} options
 */
async function ask(name, plans, options) {
  const today = options.today ?? new Date().toISOString().slice(0, "YYYY-MM-DD".length);
  const inputs = await Promise.all([...plans, { ...options, today }].map(toBytes));
  compiled ??= await WebAssembly.compile(await readModule());
  // An instance never shrinks, so each call has its own and no plan outlives it.
  const { exports } = await WebAssembly.instantiate(compiled);
  const reply = call(/** @type {Exports} */ (exports), name, inputs);
  // A comparison that cannot tell has this status too, and is no error.
  if (reply.status === COULD_NOT_ANALYSE && (name === "check" || reply.text.startsWith('{"error":'))) {
    const { code, message } = JSON.parse(reply.text).error;
    throw new PlanlensError(code, message);
  }
  return reply;
}

/**
 * @param {Exports} exports
 * @param {"check" | "compare"} name
 * @param {Uint8Array[]} inputs
 */
function call(exports, name, inputs) {
  const { memory, alloc, status } = exports;
  const buffers = inputs.flatMap((bytes) => {
    const pointer = alloc(bytes.length) >>> 0;
    // The module answers a null pointer with its own `too-large` error.
    if (pointer !== 0) new Uint8Array(memory.buffer).set(bytes, pointer);
    return [pointer, bytes.length];
  });
  try {
    const reply = BigInt.asUintN(64, exports[name](...buffers));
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
