// A mounted viewer. Whatever the host, the user or the history asks for becomes its one request.

import { NOTHING, isEmpty, setsPolicy, withDropped, withoutPlans } from "./asked.js";
import { itemsOfDrop, sortItems } from "./drop.js";
import { inputFromPlan, isSamePlan } from "./inputs.js";
import { keptReport, newOpening, reserveReport } from "./kept.js";
import { ViewerRequest } from "./request.js";
import { Tab } from "./tab.js";
import { chosenTheme, switchTheme } from "./theme.js";

/** @typedef {import("./asked.js").Asked} Asked */
/** @typedef {{ url?: string, plans: import("./inputs.js").Frozen[] }} Wanted The host's `src` or `plan`. */
/** @typedef {{ theme: string, standalone: boolean, examples: string | null }} Attributes */

export class Session {
  /** @type {import("./bindings.js").Viewer} */
  viewer;
  /** @type {ViewerRequest} */
  request;
  #around;
  /** @type {Attributes} */
  #attributes = { theme: "auto", standalone: false, examples: null };
  /** @type {Wanted | undefined} */
  #wanted;
  /** @type {Tab | undefined} */
  #tab;
  #isDestroyed = false;

  /**
   * @param {import("./bindings.js").Bindings} bindings
   * @param {Element} root
   * @param {import("./request.js").Surroundings} around
   */
  constructor(bindings, root, around) {
    this.#around = around;
    // The app is still handling the event that it reports.
    const soon = (/** @type {() => unknown} */ task) => queueMicrotask(() => this.#isDestroyed || task());
    this.viewer = new bindings.Viewer(root, {
      openFiles: (files) => soon(() => this.#openItems(files)),
      addFiles: (files) => soon(() => this.#add(files)),
      openDrop: (transfer) => {
        const items = itemsOfDrop(transfer);
        soon(() => this.#openItems(items));
      },
      openText: (text) => soon(() => this.#openItems([new File([text], "pasted text")])),
      openExample: (id) => {
        soon(() => this.#openAsUser({ ...this.#carried(), url: `${this.#attributes.examples}${id}.json` }));
      },
      adjust: (what) => soon(() => this.#adjust(what)),
      move: (fragment) => soon(() => this.#tab?.move(fragment)),
      select: (json) => soon(() => around.emit("planlens-select", JSON.parse(json))),
    });
    this.request = new ViewerRequest(NOTHING, this.viewer, around);
  }

  /** @param {Attributes} attributes */
  configure(attributes) {
    const { theme, standalone, examples } = (this.#attributes = attributes);
    this.viewer.configure(standalone ? chosenTheme(theme) : theme, standalone, examples !== null);
    if (!standalone) this.#tab?.close();
    this.#tab = standalone ? (this.#tab ?? new Tab((opening) => this.#returnTo(opening))) : undefined;
  }

  /**
   * Takes the host's policy, and its plans if it has set them.
   * @param {Asked["options"]} options
   * @param {Wanted} [wanted]
   */
  hear(options, wanted) {
    const { asked } = this.request;
    const policy = { options, policies: setsPolicy(options) ? [] : asked.policies };
    if (!wanted) return this.#amend(policy);
    const before = this.#wanted;
    this.#wanted = wanted;
    if (before && asked.opening === undefined && isSameWish(before, wanted)) {
      if (wanted.url === undefined) return options === asked.options ? this.request.repeat() : this.#amend(policy);
      // The new download answers for one that it cuts short.
      const { repliesOwed } = this.request;
      this.#amend({ ...policy, inputs: [] });
      return this.request.repeat(repliesOwed);
    }
    const carried = { ...this.#carried(), ...policy };
    const reloaded = before || wantsSomething(wanted) ? undefined : this.#tab?.opening;
    // The host's first plans keep the link's view and selection.
    if (!reloaded) this.#tab?.showHosts(!before || !wantsSomething(before));
    this.#reopen(reloaded, carried);
  }

  destroy() {
    this.#isDestroyed = true;
    this.request.abandon();
    this.#tab?.close();
    this.viewer.destroy();
  }

  #carried() {
    return withoutPlans(this.request.asked);
  }

  /** @param {string | undefined} opening The entry's, after Back or Forward. */
  #returnTo(opening) {
    if (opening === this.request.asked.opening) this.viewer.goTo(location.hash, false);
    else this.#reopen(opening, this.#carried());
  }

  /**
   * Opens a kept report, or else what the host wants.
   * @param {string | undefined} opening
   * @param {Asked} carried
   */
  #reopen(opening, carried) {
    const { url, plans = [] } = this.#wanted ?? {};
    const subject = opening ? { opening, inputs: [keptReport(opening)] } : { url, inputs: plans.map(inputFromPlan) };
    this.viewer.goTo(this.#tab ? location.hash : "", true);
    this.#begin({ ...carried, ...subject }).run();
  }

  /** @param {Asked} asked */
  #openAsUser(asked) {
    const opening = newOpening();
    this.#tab?.showUsers(opening, isEmpty(this.request.asked), this.#wanted?.url);
    this.viewer.goTo(this.#tab ? location.hash : "", true);
    this.#ask({ ...asked, opening });
  }

  /** @param {(File | FileSystemDirectoryEntry)[]} items */
  async #openItems(items) {
    const before = this.request.asked;
    const reading = this.#begin(before, "Reading");
    const asked = await withDropped(before, await sortItems(items));
    if (this.request !== reading || this.#isDestroyed) return;
    if (asked.inputs === before.inputs) this.#ask(asked);
    else this.#openAsUser(asked);
  }

  /**
   * Opens more plans beside those on show.
   * @param {File[]} files
   */
  #add(files) {
    const { asked } = this.request;
    const inputs = [...asked.inputs, ...files.map((blob) => ({ name: blob.name, blob }))];
    const opening = newOpening();
    this.#tab?.showUsers(opening, true, this.#wanted?.url);
    this.#amend({ opening, url: undefined, inputs });
  }

  /** @param {import("./bindings.js").Adjustment} what */
  #adjust(what) {
    const { asked } = this.request;
    switch (what) {
      case "switch-values":
        // What is kept for a reload stays as it is, with its values hidden.
        return this.#begin({ ...asked, showValues: !asked.showValues }).run();
      case "remove-policy":
        return this.#amend({ policies: [] });
      case "swap-folders":
        return this.#amend({ sides: { base: asked.sides.source, source: asked.sides.base } });
      case "remove-folders":
        return this.#amend({ sides: {} });
      case "download-again":
        return this.#amend({ inputs: [] });
      case "switch-theme":
        switchTheme(this.#attributes.theme);
        return this.configure(this.#attributes);
    }
  }

  /**
   * Asks about the same plans in another way.
   * @param {Partial<Asked>} change
   */
  #amend(change) {
    this.#ask({ ...this.request.asked, showValues: false, remark: undefined, ...change });
  }

  /** @param {Asked} asked */
  #ask(asked) {
    const keep = asked.opening && this.#tab?.isOwn ? reserveReport(asked.opening) : undefined;
    this.#begin(asked).run(asked.options.show_values ? undefined : keep);
  }

  /**
   * @param {Asked} asked
   * @param {string} [progress]
   */
  #begin(asked, progress) {
    const before = this.request;
    before.abandon();
    const request = (this.request = new ViewerRequest(asked, this.viewer, this.#around, progress));
    if (request.status === "loading" && before.status !== "loading") this.#around.emit("planlens-loading", null);
    return request;
  }
}

/** @param {Wanted} wanted */
function wantsSomething({ url, plans }) {
  return url !== undefined || plans.length > 0;
}

/**
 * @param {Wanted} a
 * @param {Wanted} b
 */
export function isSameWish(a, b) {
  return a.url === b.url && a.plans.length === b.plans.length && a.plans.every((it, n) => isSamePlan(it, b.plans[n]));
}
