// The history of a page that the viewer has to itself. Each entry says whose plans it shows, and its
// fragment holds the view and the selection.

/** Marks an entry that shows whatever the host wants. */
const HOSTS_ENTRY = "host";

export class Tab {
  /** A frame shares its history with its parent, so it adds no entries, and keeps nothing. */
  isOwn = window.parent === window;
  #listening = new AbortController();
  #mark = HOSTS_ENTRY;

  /** @param {(opening: string | undefined) => void} onReturn Hears Back, Forward and an edited fragment. */
  constructor(onReturn) {
    this.#mark = (this.isOwn && history.state?.planlens) || HOSTS_ENTRY;
    const follow = () => {
      // An entry that the viewer did not make stays with the plans on show.
      if (history.state?.planlens) this.#mark = history.state.planlens;
      else this.#write(new URL(location.href), false);
      onReturn(this.opening);
    };
    window.addEventListener("popstate", follow, { signal: this.#listening.signal });
  }

  /** The user's plans that this entry shows. */
  get opening() {
    return this.#mark === HOSTS_ENTRY ? undefined : this.#mark;
  }

  /** @param {boolean} keepsFragment */
  showHosts(keepsFragment) {
    this.#mark = HOSTS_ENTRY;
    this.#write(addressWith(keepsFragment ? location.hash : ""), false);
  }

  /**
   * @param {string} opening
   * @param {boolean} keepsFragment
   * @param {string | undefined} src The host's, which the address must no longer name.
   */
  showUsers(opening, keepsFragment, src) {
    const url = addressWith(keepsFragment ? location.hash : "");
    if (url.searchParams.get("src") === src) url.searchParams.delete("src");
    this.#mark = opening;
    this.#write(url, true);
  }

  /** @param {string} fragment */
  move(fragment) {
    this.#write(addressWith(fragment), true);
  }

  close() {
    this.#listening.abort();
  }

  /**
   * @param {URL} url
   * @param {boolean} isNewEntry
   */
  #write(url, isNewEntry) {
    const state = { ...history.state, planlens: this.#mark };
    try {
      history[isNewEntry && this.isOwn ? "pushState" : "replaceState"](state, "", url);
    } catch {
      // A sandboxed frame refuses, and so does any browser while a key is held down.
    }
  }
}

/** @param {string} fragment */
function addressWith(fragment) {
  return Object.assign(new URL(location.href), { hash: fragment });
}
