// One request: what was asked, and how it ended. The viewer shows the latest request and nothing else,
// so no verdict outlives its question.

import { describeAsked, isEmpty, namesOf, optionsOf, setsPolicy } from "./asked.js";
import { describeError, inputFromUrl, nameInUrl } from "./inputs.js";
import { runJob } from "./runner.js";

/**
 * What a request needs from the element around it.
 * @typedef {object} Surroundings
 * @property {import("./runner.js").Runtime} runtime
 * @property {WebAssembly.Module} module
 * @property {(type: string, detail: unknown) => void} emit
 */

export class ViewerRequest {
  /** @type {import("./asked.js").Asked} */
  asked;
  /** @type {import("./planlens-viewer.js").Status} */
  status;
  repliesOwed = 1;
  #viewer;
  #around;
  #stop = new AbortController();
  /**
   * The details of the events that it ended with.
   * @type {{ summary: unknown, errors: unknown[] } | undefined}
   */
  #reply;

  /**
   * Takes the last verdict off the screen.
   * @param {import("./asked.js").Asked} asked
   * @param {import("./bindings.js").Viewer} viewer
   * @param {Surroundings} around
   */
  constructor(asked, viewer, around, progress = isEmpty(asked) ? undefined : "Opening") {
    this.asked = asked;
    this.status = progress ? "loading" : "empty";
    this.#viewer = viewer;
    this.#around = around;
    viewer.describe(describeAsked(asked));
    viewer.begin(progress);
  }

  /** A job that has its answer goes on to hand over the report for keeping. */
  abandon() {
    if (!this.#reply) this.#stop.abort();
  }

  /** Replies again, with the same objects: a host that renders on each new one would never rest. */
  repeat(times = 1) {
    this.repliesOwed += times;
    this.#announce();
  }

  /** @param {(report: string) => void} [keep] Takes the packed report, after it is shown. */
  async run(keep) {
    const { asked } = this;
    const { options, failures } = optionsOf(asked);
    const policyName = namesOf(asked.policies) || "policy";
    if (isEmpty(asked) && failures.length + asked.policies.length + Object.keys(asked.options).length === 0) return;
    const inputs = failures.length > 0 ? failures : await this.#inputs();
    const { runtime, module } = this.#around;
    const hasPolicy = asked.policies.length > 0 || setsPolicy(asked.options);
    const job = { module, inputs, options, policyName, hasPolicy, keep: keep !== undefined };
    if (this.#stop.signal.aborted) return;
    await runJob(runtime, job, this.#stop.signal, (update) => {
      if ("report" in update) keep?.(update.report);
      else if (!this.#reply) this.#take(update, namesOf(inputs));
    });
  }

  async #inputs() {
    const { url, inputs } = this.asked;
    if (url === undefined || inputs.length > 0) return inputs;
    this.#viewer.begin(`Downloading ${nameInUrl(url)}`);
    const input = await inputFromUrl(url, this.#stop.signal);
    if ("blob" in input) this.asked = { ...this.asked, inputs: [input] };
    return [input];
  }

  /**
   * @param {import("./analyse.js").Update} update
   * @param {string} name
   */
  #take(update, name) {
    try {
      if ("progress" in update) return this.#viewer.begin(update.progress);
      if ("piece" in update) return this.#viewer.receive(update.piece);
      if ("crash" in update) this.#viewer.crashed(name, update.crash);
      if ("hasPlans" in update) this.asked = { ...this.asked, hasPlans: update.hasPlans };
    } catch (error) {
      // A report that lacks a piece must not be shown.
      this.#viewer.crashed(name, describeError(error));
    }
    this.#viewer.describe(describeAsked(this.asked));
    const reply = (this.#reply = JSON.parse(this.#viewer.finish()));
    this.status = reply.summary ? "shown" : reply.errors.length > 0 ? "failed" : "empty";
    this.#announce();
  }

  #announce() {
    for (; this.#reply && this.repliesOwed > 0; this.repliesOwed--) {
      const { summary, errors } = this.#reply;
      if (summary) this.#around.emit("planlens-report", summary);
      if (errors.length > 0) this.#around.emit("planlens-error", errors);
    }
  }
}
