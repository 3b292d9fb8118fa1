// One analysis from start to end. It runs in the worker, or on the page where there is none.

import { createBindings } from "./bindings.js";
import { describeError } from "./inputs.js";

/**
 * @typedef {object} Job
 * @property {WebAssembly.Module} module
 * @property {import("./inputs.js").Input[]} inputs
 * @property {string} options The options of the policy module, as JSON.
 * @property {string} policyName What an error in them is put down to.
 * @property {boolean} hasPolicy Whether the policy is other than the default one.
 * @property {boolean} keep Whether to hand over the whole report too, after its pieces.
 */

/**
 * `crash` or `hasPlans` ends the answer, and `report` may follow it.
 * @typedef {{ progress: string } | { piece: Uint8Array } | { crash: string } | { hasPlans: boolean }
 *   | { report: Uint8Array<ArrayBuffer> }} Update
 */

/**
 * Starts an instance with a memory of its own, which goes when the instance does.
 * @param {WebAssembly.Module} module
 * @returns {Promise<import("./bindings.js").Bindings>}
 */
export async function instantiate(module) {
  const bindings = createBindings();
  await bindings({ module_or_path: module });
  return bindings;
}

/**
 * @param {Job} job
 * @returns {AsyncGenerator<Update>}
 */
export async function* analyse({ module, inputs, options, policyName, hasPolicy, keep }) {
  try {
    const batch = new (await instantiate(module)).Batch(options, policyName, hasPolicy);
    for (const [index, input] of inputs.entries()) {
      const position = inputs.length > 1 ? ` (${index + 1} of ${inputs.length})` : "";
      yield { progress: `Analysing ${input.name}${position}` };
      await addInput(batch, input);
    }
    for (let piece = batch.nextPiece(); piece; piece = batch.nextPiece()) {
      yield { piece };
    }
    yield { hasPlans: batch.hasPlans() };
    if (keep) yield { report: batch.reportJson() };
  } catch (error) {
    yield { crash: describeError(error) };
  }
}

/**
 * @param {import("./bindings.js").Batch} batch
 * @param {import("./inputs.js").Input} input
 */
async function addInput(batch, input) {
  if ("failure" in input) return batch.unreadable(input.name, input.failure);
  if (!batch.admits(input.name, input.blob.size)) return;
  let bytes;
  try {
    bytes = await input.blob.arrayBuffer();
  } catch {
    return batch.unreadable(input.name, "it is a folder, or it has changed or gone since it was chosen");
  }
  batch.add(input.name, new Uint8Array(bytes));
}
