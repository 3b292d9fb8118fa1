// The <planlens-viewer> element: attributes and properties in, events out.

import { instantiate } from "./analyse.js";
import { describeError, inputFromValue } from "./inputs.js";
import { Session } from "./session.js";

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
    /** @type {Session | undefined} */
    #session;
    #mounting = false;
    /**
     * What was set since the last update. Setting several things in a row analyses once.
     * @type {Set<"input" | "policy">}
     */
    #changed = new Set();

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
      if ((plan ?? null) === this.#plan) return;
      this.#plan = plan ?? null;
      this.#change("input");
    }

    get policy() {
      return this.#policy;
    }

    set policy(policy) {
      if (JSON.stringify(policy ?? null) === JSON.stringify(this.#policy)) return;
      this.#policy = policy ?? null;
      this.#change("policy");
    }

    /** @returns {Contract["report"]} */
    get report() {
      return JSON.parse(this.#session?.viewer.reportJson() ?? "null");
    }

    async connectedCallback() {
      if (this.#session || this.#mounting) return;
      this.#mounting = true;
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
      if (before === after) return;
      if (name !== "src") this.#configure();
      else if (this.#plan === null) this.#change("input");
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
      this.#session = new Session(bindings, root, {
        runtime,
        module,
        emit: (type, detail) => this.#emit(type, detail),
        exampleUrl: (id) => `${this.getAttribute("examples")}${id}.json`,
      });
      this.#configure();
      this.#change("policy");
      this.#change("input");
    }

    #configure() {
      const theme = this.getAttribute("theme") ?? "auto";
      this.#session?.viewer.configure(theme, this.hasAttribute("standalone"), this.hasAttribute("examples"));
    }

    /** @param {"input" | "policy"} what */
    #change(what) {
      if (this.#changed.size === 0) queueMicrotask(() => this.#update());
      this.#changed.add(what);
    }

    #update() {
      const changed = this.#changed;
      this.#changed = new Set();
      const session = this.#session;
      if (!session) return;
      if (changed.has("policy")) session.setPolicy(this.#policy);
      const src = this.getAttribute("src");
      if (!changed.has("input")) {
        session.reopen();
      } else if (this.#plan !== null) {
        const plans = Array.isArray(this.#plan) ? this.#plan : [this.#plan];
        session.open(plans.map((plan, n) => inputFromValue(plan, plans.length > 1 ? `plan ${n + 1}` : "plan")));
      } else if (src) {
        session.openUrl(src);
      } else {
        session.clear();
        if (changed.has("policy") && this.#policy) session.reopen();
      }
    }

    /** @param {string} cause */
    #showStartFailure(cause) {
      const needs = "It needs planlens-viewer.wasm beside its script, and 'wasm-unsafe-eval' in any script-src.";
      const alert = document.createElement("p");
      alert.role = "alert";
      alert.textContent = `planlens could not start. ${needs} (${cause})`;
      this.#shadow.replaceChildren(alert);
      this.#emit("planlens-error", [
        { source: "planlens-viewer.wasm", code: "unreadable", message: alert.textContent },
      ]);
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
