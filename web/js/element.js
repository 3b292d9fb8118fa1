// The <planlens-viewer> element: attributes and properties in, events out.

import { instantiate } from "./analyse.js";
import { describeError, freezePlans } from "./inputs.js";
import { Session, isSameWish } from "./session.js";

/** @typedef {import("./planlens-viewer.js").PlanlensViewerElement} Contract */

/**
 * Registers the element, unless another copy of this script has.
 * @param {import("./runner.js").Runtime} runtime
 */
export function defineViewer(runtime) {
  if (!globalThis.customElements || customElements.get("planlens-viewer")) return;
  customElements.define("planlens-viewer", viewerClass(runtime));
}

/**
 * Makes the class on demand, since a server that renders pages has no `HTMLElement`.
 * @param {import("./runner.js").Runtime} runtime
 * @returns {new () => Contract}
 */
function viewerClass(runtime) {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let compiled;

  return class extends HTMLElement {
    static observedAttributes = ["src", "theme", "standalone", "examples"];

    #shadow = this.attachShadow({ mode: "open" });
    /** @type {Contract["plan"]} */
    #plan = null;
    /** @type {Contract["policy"]} */
    #policy = null;
    /**
     * The policy as it was when it was set.
     * @type {import("./planlens-viewer.js").PolicyOptions}
     */
    #options = {};
    /** @type {import("./planlens-viewer.js").InputError[] | undefined} */
    #startFailure;
    /** @type {Session | undefined} */
    #session;
    #mounting = false;
    /**
     * What was set since the last update. Setting several things in a row analyses once.
     * @type {Set<"input" | "policy">}
     */
    #changed = new Set();
    /**
     * What was last set while the module was starting, and how many more times than once.
     * @type {{ wanted: import("./session.js").Wanted, repeats: number } | undefined}
     */
    #early;

    constructor() {
      super();
      // A property that was set before this script ran hides the accessor.
      for (const name of /** @type {const} */ (["plan", "policy"])) {
        if (!Object.hasOwn(this, name)) continue;
        const value = this[name];
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    }

    get plan() {
      return this.#plan;
    }

    set plan(plan) {
      if ((plan ?? null) === null && this.#plan === null) return;
      this.#plan = plan ?? null;
      this.#change("input");
    }

    get policy() {
      return this.#policy;
    }

    set policy(policy) {
      const isOptions = Object.prototype.toString.call(policy) === "[object Object]";
      const json = JSON.stringify(isOptions ? policy : { policy: policy || undefined });
      this.#policy = policy ?? null;
      if (json === JSON.stringify(this.#options)) return;
      this.#options = JSON.parse(json);
      this.#change("policy");
    }

    /** @returns {Contract["status"]} */
    get status() {
      if (this.#startFailure) return "failed";
      const status = this.#session?.request.status ?? "empty";
      if (this.#session && !this.#changed.has("input")) {
        return this.#changed.size > 0 && status !== "empty" ? "loading" : status;
      }
      return this.#plan !== null || this.getAttribute("src") ? "loading" : "empty";
    }

    /** @returns {Contract["report"]} */
    get report() {
      return JSON.parse((this.status === "shown" && this.#session?.viewer.reportJson()) || "null");
    }

    async connectedCallback() {
      if (this.#session || this.#mounting) return;
      this.#mounting = true;
      this.#startFailure = undefined;
      try {
        const module = await (compiled ??= runtime.compile());
        const bindings = await instantiate(module);
        if (this.isConnected) this.#mount(module, bindings);
      } catch (error) {
        compiled = undefined;
        this.#showStartFailure(describeError(error));
      } finally {
        this.#mounting = false;
      }
    }

    disconnectedCallback() {
      // An element that is only being moved is back by then, and keeps its state.
      queueMicrotask(() => {
        if (this.isConnected) return;
        this.#session?.destroy();
        this.#session = undefined;
        this.#shadow.replaceChildren();
      });
    }

    /**
     * @param {string} name
     * @param {string | null} before
     * @param {string | null} after
     */
    attributeChangedCallback(name, before, after) {
      if (name !== "src") this.#configure();
      else if (this.#plan === null && (before || after)) this.#change("input");
    }

    /**
     * @param {WebAssembly.Module} module
     * @param {import("./bindings.js").Bindings} bindings
     */
    #mount(module, bindings) {
      // A constructed sheet, because a strict Content-Security-Policy forbids <style>.
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(bindings.Viewer.styles());
      this.#shadow.adoptedStyleSheets = [sheet];
      const root = document.createElement("div");
      root.style.display = "contents";
      this.#shadow.replaceChildren(root);
      this.#session = new Session(bindings, root, { runtime, module, emit: (type, it) => this.#emit(type, it) });
      this.#configure();
      this.#change("input");
    }

    #configure() {
      this.#session?.configure({
        theme: this.getAttribute("theme") ?? "auto",
        standalone: this.hasAttribute("standalone"),
        examples: this.getAttribute("examples"),
      });
    }

    /** @param {"input" | "policy"} what */
    #change(what) {
      if (this.#changed.size === 0) queueMicrotask(() => this.#update());
      this.#changed.add(what);
    }

    #update() {
      const changed = this.#changed;
      this.#changed = new Set();
      if (this.#startFailure) return this.#emit("planlens-error", this.#startFailure);
      const [wanted, early] = [changed.has("input") ? this.#wanted() : undefined, this.#early];
      if (this.#session) {
        this.#early = undefined;
        this.#session.hear(this.#options, wanted);
        this.#session.request.repeat(early?.repeats ?? 0);
      } else if (wanted) {
        this.#early = { wanted, repeats: early && isSameWish(early.wanted, wanted) ? early.repeats + 1 : 0 };
      }
    }

    /** @returns {import("./session.js").Wanted} */
    #wanted() {
      if (this.#plan !== null) return { plans: freezePlans(this.#plan) };
      return { url: this.getAttribute("src") || undefined, plans: [] };
    }

    /** @param {string} cause */
    #showStartFailure(cause) {
      const needs = "It needs planlens-viewer.wasm beside its script, and 'wasm-unsafe-eval' in any script-src.";
      const alert = document.createElement("p");
      alert.role = "alert";
      alert.textContent = `planlens could not start. ${needs} (${cause})`;
      this.#shadow.replaceChildren(alert);
      this.#startFailure = [{ source: "planlens-viewer.wasm", code: "unreadable", message: alert.textContent }];
      this.#emit("planlens-error", this.#startFailure);
    }

    /**
     * @param {string} type
     * @param {unknown} detail
     */
    #emit(type, detail) {
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
    }
  };
}
