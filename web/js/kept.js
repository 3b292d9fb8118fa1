// Masked reports, kept for the life of the tab so that Back and a reload find them. No plan is kept.

const REPORT_KEY = "planlens-report-";

/**
 * The latest claim on each opening's place. A report that arrives after a later claim is out of date.
 * @type {Map<string, object>}
 */
const claims = new Map();

/** A name that sorts after the earlier ones. */
export function newOpening() {
  return `${Date.now()}-${Math.random().toString(36).slice(2)}`;
}

/**
 * Forgets an opening's report, and returns what keeps its next one.
 * @param {string} opening
 * @returns {(base64: string) => void}
 */
export function reserveReport(opening) {
  const claim = {};
  claims.set(opening, claim);
  withStorage((storage) => storage.removeItem(REPORT_KEY + opening));
  return (base64) => {
    if (claims.get(opening) === claim) store(opening, base64);
  };
}

/**
 * Makes room by forgetting the oldest reports.
 * @param {string} opening
 * @param {string} base64
 */
function store(opening, base64) {
  const put = () => withStorage((storage) => (storage.setItem(REPORT_KEY + opening, base64), true));
  const others = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(REPORT_KEY))) ?? [];
  for (const key of [...others.sort(), ""]) {
    if (put()) return;
    withStorage((storage) => storage.removeItem(key));
  }
}

/**
 * @param {string} opening
 * @returns {import("./inputs.js").Input}
 */
export function keptReport(opening) {
  const name = "this page's report";
  const base64 = withStorage((storage) => storage.getItem(REPORT_KEY + opening));
  if (!base64) return { name, failure: "the browser did not keep it. Open the plan again." };
  return { name, blob: new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]) };
}

/**
 * Gives nothing where storage is forbidden or full.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
