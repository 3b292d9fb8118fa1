// A mounted viewer: its instance of the module, what is open in it and what is being opened.

import { describeError, inputFromUrl, inputFromValue, nameInUrl } from "./inputs.js";
import { runJob } from "./runner.js";

/** @typedef {import("./inputs.js").Input} Input */
/** @typedef {{ name?: string, options: import("./planlens-viewer.js").PolicyOptions }} Policy */

/**
 * What a session needs from the element around it.
 * @typedef {object} Surroundings
 * @property {import("./runner.js").Runtime} runtime
 * @property {WebAssembly.Module} module
 * @property {(type: string, detail: unknown) => void} emit
 * @property {(id: string) => string} exampleUrl
 */

export class Session {
  /** @type {import("./bindings.js").Viewer} */
  viewer;
  /** @type {Surroundings} */
  #around;
  /** @type {Policy} */
  #policy = { options: {} };
  /**
   * Kept so that a new policy can judge them again.
   * @type {Input[]}
   */
  #shown = [];
  /**
   * Asks again for what is being opened, or for what only a wrong policy kept from opening.
   * @type {(() => Promise<void>) | undefined}
   */
  #retry;
  #opening = new AbortController();

  /**
   * @param {import("./bindings.js").Bindings} bindings
   * @param {Element} root
   * @param {Surroundings} around
   */
  constructor(bindings, root, around) {
    this.#around = around;
    this.viewer = new bindings.Viewer(root, {
      // Each waits a moment, since the app is still handling the event that it reports.
      openFiles: (files) => queueMicrotask(() => this.#openFiles(files)),
      openText: (text) => queueMicrotask(() => this.open([inputFromValue(text, "pasted text")])),
      openExample: (id) => queueMicrotask(() => this.openUrl(around.exampleUrl(id))),
      select: (json) => queueMicrotask(() => around.emit("planlens-select", JSON.parse(json))),
    });
  }

  /**
   * Sets the host's policy. If it is wrong, nothing opens until it is mended.
   * @param {import("./planlens-viewer.js").PlanlensViewerElement["policy"]} policy
   */
  setPolicy(policy) {
    const options = typeof policy === "string" ? { policy } : (policy ?? {});
    this.#policy = { name: policy ? "policy" : undefined, options };
  }

  /** Judges the latest plans again. */
  reopen() {
    return this.#retry?.() ?? this.open(this.#shown);
  }

  /** @param {Input[]} inputs */
  open(inputs) {
    this.#retry = () => this.open(inputs);
    return this.#analyse(inputs, this.#policy, this.#begin("Opening"));
  }

  /** @param {string} url */
  async openUrl(url) {
    this.#retry = () => this.openUrl(url);
    const signal = this.#begin(`Downloading ${nameInUrl(url)}`);
    await this.#analyse([await inputFromUrl(url, signal)], this.#policy, signal);
  }

  /** Goes back to the start page. */
  clear() {
    this.#opening.abort();
    this.#shown = [];
    this.#retry = undefined;
    this.viewer.clear();
  }

  destroy() {
    this.#opening.abort();
    this.viewer.destroy();
  }

  /** @param {File[]} files */
  async #openFiles(files) {
    const policyFile = files.find((file) => file.name.endsWith(".toml"));
    const plans = files.filter((file) => file !== policyFile).map((file) => inputFromValue(file, file.name));
    if (!policyFile) return this.open(plans);
    const signal = this.#begin("Opening");
    let policy;
    try {
      policy = { name: policyFile.name, options: { policy: await policyFile.text() } };
    } catch (error) {
      return this.#analyse([{ name: policyFile.name, failure: describeError(error) }], this.#policy, signal);
    }
    return this.#analyse(plans.length > 0 ? plans : this.#shown, policy, signal);
  }

  /**
   * Gives up whatever was being opened, so that the latest request wins.
   * @param {string} label
   * @returns {AbortSignal}
   */
  #begin(label) {
    this.#opening.abort();
    this.#opening = new AbortController();
    this.viewer.showProgress(label);
    return this.#opening.signal;
  }

  /**
   * @param {Input[]} inputs
   * @param {Policy} policy
   * @param {AbortSignal} signal
   */
  async #analyse(inputs, policy, signal) {
    if (signal.aborted) return;
    const { runtime, module } = this.#around;
    const options = JSON.stringify({ today: new Date().toISOString().slice(0, 10), ...policy.options });
    const job = { module, inputs, options, policyName: policy.name };
    await runJob(runtime, job, signal, (update) => {
      if ("progress" in update) this.viewer.showProgress(update.progress);
      else if ("piece" in update) this.viewer.receive(update.piece);
      else if ("done" in update) this.#finish(inputs, policy);
      else {
        this.viewer.crashed(inputs.map((input) => input.name).join(", "), update.crash);
        this.#finish(inputs, policy);
      }
    });
  }

  /**
   * @param {Input[]} inputs
   * @param {Policy} policy
   */
  #finish(inputs, policy) {
    const { summary, errors } = JSON.parse(this.viewer.finish(policy.name));
    if (errors[0]?.code !== "bad-policy") this.#retry = undefined;
    if (summary) this.#shown = inputs;
    if (summary || errors.length === 0) this.#policy = policy;
    if (summary) this.#around.emit("planlens-report", summary);
    if (errors.length > 0) this.#around.emit("planlens-error", errors);
  }
}
