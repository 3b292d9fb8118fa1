// What a request asks for, and how a drop changes that.

import { guessSides } from "./folders.js";

/** @typedef {import("./planlens-viewer.js").PolicyOptions} PolicyOptions */

/**
 * @typedef {object} Asked
 * @property {string} [opening] Names plans that the user opened, in the tab's history. The host's have none.
 * @property {string} [url] Where to get the plan, while `inputs` is empty.
 * @property {import("./inputs.js").Input[]} inputs
 * @property {PolicyOptions} options The host's.
 * @property {import("./drop.js").PolicyFile[]} policies The user's, which count only if the host has none.
 * @property {import("./folders.js").Sides} sides
 * @property {boolean} [showValues] The switch.
 * @property {boolean} [hasPlans] Whether some input is a plan and not a report, once that is known.
 * @property {string} [remark] What was dropped and is not used.
 */

/** @type {Asked} */
export const NOTHING = { inputs: [], options: {}, policies: [], sides: {} };

/** @param {Asked} asked */
export function isEmpty({ url, inputs }) {
  return url === undefined && inputs.length === 0;
}

/** @param {PolicyOptions} options */
export function setsPolicy({ policy, baseline, fail_on, allow }) {
  return [policy, baseline, fail_on, allow].some((setting) => (setting ?? null) !== null);
}

/**
 * What carries over to other plans: the policy, and folders that were waiting for a plan.
 * @param {Asked} asked
 * @returns {Asked}
 */
export function withoutPlans(asked) {
  return { inputs: [], options: asked.options, policies: asked.policies, sides: isEmpty(asked) ? asked.sides : {} };
}

/**
 * @param {Asked} before
 * @param {import("./drop.js").Dropped} dropped
 * @returns {Promise<Asked>} With other `inputs` if the drop holds plans.
 */
export async function withDropped(before, { inputs, policies, folders }) {
  const asked = inputs.length > 0 ? { ...withoutPlans(before), inputs } : { ...before };
  asked.showValues = false;
  asked.remark = undefined;
  if (policies.length > 0 && !setsPolicy(asked.options)) asked.policies = policies;
  else if (policies.length > 0) asked.remark = `This page sets the policy, so ${namesOf(policies)} does not apply.`;

  if (folders.length > 2) {
    asked.sides = { source: { name: namesOf(folders), failure: "drop two folders at most: the base and the source" } };
  } else if (folders.length > 0) {
    const held = Object.values(asked.sides).filter((it) => it && "texts" in it);
    const pairsUp = folders.length === 1 && held.length === 1 && held[0].name !== folders[0].name;
    asked.sides = await guessSides(pairsUp ? [...held, ...folders] : folders, asked.inputs);
    const { source } = asked.sides;
    if (isEmpty(asked) && source && "plans" in source && source.plans.length > 0) asked.inputs = source.plans;
  }
  return asked;
}

/**
 * The options of the policy module, or the dropped things that cannot be made into them.
 * @param {Asked} asked
 */
export function optionsOf({ options, policies, sides, showValues }) {
  const textsOf = (/** @type {import("./folders.js").Folder | undefined} */ it) => it && "texts" in it && it.texts;
  const [files, base] = [textsOf(sides.source), textsOf(sides.base)];
  const all = {
    today: new Date().toISOString().slice(0, 10),
    ...options,
    ...(policies.length > 0 && { policy: policies }),
    ...(files && { files }),
    ...(base && { base }),
    ...(showValues && { show_values: true }),
  };
  const failures = [...policies, sides.base, sides.source].flatMap((it) => (it && "failure" in it ? [it] : []));
  return { options: failures.length > 0 ? "" : JSON.stringify(all), failures };
}

/**
 * The part that the viewer shows: `Asked` in web/src/request.rs.
 * @param {Asked} asked
 */
export function describeAsked({ url, options, policies, sides, showValues, hasPlans, remark }) {
  return JSON.stringify({
    host_sets_policy: setsPolicy(options),
    dropped_policy: policies.length > 0 ? namesOf(policies) : null,
    base: sides.base?.name,
    source: sides.source?.name,
    has_plans: hasPlans === true,
    shows_values: hasPlans && options.show_values === undefined ? showValues === true : null,
    is_download: url !== undefined,
    remark,
  });
}

/** @param {{ name: string }[]} things */
export function namesOf(things) {
  return things.map(({ name }) => name).join(" + ");
}
