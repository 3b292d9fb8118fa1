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
 * @property {boolean} keep Whether to hand over the whole report too, after its pieces: gzipped, in base 64.
 */

/**
 * `crash` or `hasPlans` ends the answer, and `report` may follow it.
 * @typedef {{ progress: string } | { piece: Uint8Array<ArrayBuffer> } | { crash: string }
 *   | { hasPlans: boolean } | { report: string }} Update
 */

const GONE = "it is a folder, or it has changed or gone since it was chosen";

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
      await addInput(batch, index, input);
    }
    await joinLogs(batch, inputs);
    for (let piece = batch.nextPiece(); piece; piece = batch.nextPiece()) {
      yield { piece };
    }
    yield { hasPlans: batch.hasPlans() };
    if (keep) yield { report: await packed(batch.reportJson()) };
  } catch (error) {
    yield { crash: describeError(error) };
  }
}

/**
 * @param {import("./bindings.js").Batch} batch
 * @param {number} index
 * @param {import("./inputs.js").Input} input
 */
async function addInput(batch, index, input) {
  if ("failure" in input) return batch.unreadable(input.name, input.failure);
  if (!batch.admits(input.name, input.blob.size)) return;
  const bytes = await bytesOf(input);
  if (bytes) batch.add(index, input.name, bytes);
  else batch.unreadable(input.name, GONE);
}

/**
 * @param {import("./bindings.js").Batch} batch
 * @param {import("./inputs.js").Input[]} inputs
 */
async function joinLogs(batch, inputs) {
  const numbers = batch.findPairs();
  for (let pair = 0; 2 * pair < numbers.length; pair++) {
    const [plan, log] = [inputs[numbers[2 * pair]], inputs[numbers[2 * pair + 1]]];
    const [planBytes, logBytes] = [await bytesOf(plan), await bytesOf(log)];
    if (planBytes && logBytes) batch.tryPair(pair, planBytes, logBytes);
    else batch.unreadable((planBytes ? log : plan).name, GONE);
  }
}

/** @param {import("./inputs.js").Input} input */
async function bytesOf(input) {
  const buffer = "blob" in input ? await input.blob.arrayBuffer().catch(() => undefined) : undefined;
  return buffer && new Uint8Array(buffer);
}

/**
 * @param {Uint8Array<ArrayBuffer>} json
 * @returns {Promise<string>}
 */
async function packed(json) {
  const gzipped = await new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"))).blob();
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(gzipped);
  });
}
