// Folders of configuration: reading one, and telling the base from the source.

/**
 * @typedef {object} Configuration
 * @property {string} name
 * @property {Record<string, string>} texts Each file, by its path from the root module's folder.
 * @property {import("./inputs.js").Input[]} plans The plans that lie in the root module's folder.
 * @property {boolean} isInitialised
 * @property {number} modified When its configuration was last edited.
 */

/** @typedef {Configuration | import("./inputs.js").Failure} Folder */
/** @typedef {{ base?: Folder, source?: Folder }} Sides */

const SOURCE_FILE = /\.(tf|tofu)(\.json)?$/;
const SAVED_PLAN = /^([^/]*\.)?tfplan$/;
const JSON_PLAN = /^([^/]*[-_.])?(tf)?plan\.json$/;
const NOT_CONFIGURATION =
  /(^|\/)(\.git|node_modules|\.terragrunt-cache|\.terraform\/(providers|plugins))\/|\.tfstate\b/;
const BASE_NAME = /(^|[^a-z])(base|before|old|previous|main|master|trunk)([^a-z]|$)/i;
const SOURCE_NAME = /(^|[^a-z])(head|after|new|source|pr|branch)([^a-z]|$)/i;

/** A template or a script that the configuration reads is smaller than this. */
const LARGEST_OTHER_FILE = 1 << 20;
const MOST_FOLDER_MIB = 64;

/** @param {string} path */
export function isWorthListing(path) {
  return !NOT_CONFIGURATION.test(path);
}

/** @param {Map<string, File>} files */
export function holdsConfiguration(files) {
  return [...files.keys()].some((path) => SOURCE_FILE.test(path));
}

/**
 * @param {import("./drop.js").Listing} listing
 * @returns {Promise<Configuration>}
 */
export async function readFolder({ name, files }) {
  const root = rootModule([...files.keys()]);
  const all = [...files].map(([path, file]) => ({ path: pathFrom(root, path), file }));
  const named = (/** @type {RegExp} */ pattern) => all.filter(({ path }) => pattern.test(path));
  const [saved, json] = [named(SAVED_PLAN), named(JSON_PLAN)];
  const plans = new Set([...saved, ...json]);
  const kept = all.filter((it) => !plans.has(it) && (SOURCE_FILE.test(it.path) || it.file.size <= LARGEST_OTHER_FILE));
  if (kept.reduce((sum, { file }) => sum + file.size, 0) > MOST_FOLDER_MIB << 20) {
    throw new Error(`the folder holds over ${MOST_FOLDER_MIB} MiB; drop only the root module's`);
  }
  const texts = [];
  for (const { path, file } of kept) texts.push([path, await file.text()]);
  const stem = (/** @type {string} */ path) => path.replace(/[-_.]?(tf)?plan(\.json)?$/, "");
  const savedStems = new Set(saved.map(({ path }) => stem(path)));
  const distinct = [...saved, ...json.filter(({ path }) => !savedStems.has(stem(path)))];
  return {
    name,
    texts: Object.fromEntries(texts),
    plans: distinct.map(({ path, file }) => ({ name: `${name}/${root}${path}`, blob: file })),
    isInitialised: named(/^\.terraform\//).length > 0,
    modified: named(/\.(tf|tofu|tfvars)(\.json)?$/).reduce((last, { file }) => Math.max(last, file.lastModified), 0),
  };
}

/**
 * The root module's folder, with its last slash: the top, or else the only one or the only one initialised.
 * @param {string[]} paths
 */
function rootModule(paths) {
  const sources = paths.filter((path) => SOURCE_FILE.test(path) && !/(^|\/)(modules|\.terraform)\//.test(path));
  const folders = new Set(sources.map((path) => path.replace(/[^/]*$/, "")));
  if (folders.has("")) return "";
  const initialised = new Set(paths.map((path) => path.split(".terraform/")).flatMap((it) => it.slice(0, -1)));
  const roots = [...folders].filter((folder) => folders.size === 1 || initialised.has(folder));
  if (roots.length !== 1)
    throw new Error("it is not clear which root module in it was planned; drop that one's folder");
  return roots[0];
}

/**
 * @param {string} root
 * @param {string} path
 * @returns {string}
 */
function pathFrom(root, path) {
  return path.startsWith(root) ? path.slice(root.length) : `../${pathFrom(root.replace(/[^/]*\/$/, ""), path)}`;
}

/**
 * A guess, which the viewer shows and the user can swap.
 * @param {Folder[]} folders One or two.
 * @param {import("./inputs.js").Input[]} inputs
 * @returns {Promise<Sides>}
 */
export async function guessSides([first, second], inputs) {
  if (second) {
    const [a, b] = [signsOfSource(first), signsOfSource(second)];
    const lead = a.map((sign, at) => sign - b[at]).find((difference) => difference !== 0) ?? 0;
    return lead > 0 ? { base: second, source: first } : { base: first, source: second };
  }
  const [byName, ...wasPlannedHere] = signsOfSource(first).slice(0, 3);
  // A saved plan holds its own source, so what it lacks is a base.
  const isBase = byName < 0 || (byName === 0 && !wasPlannedHere.includes(1) && (await isSavedPlan(inputs[0])));
  return isBase ? { base: first } : { source: first };
}

/**
 * What speaks for a folder being the one that was planned, the strongest first.
 * @param {Folder} folder
 */
function signsOfSource(folder) {
  const byName = Number(SOURCE_NAME.test(folder.name)) - Number(BASE_NAME.test(folder.name));
  if ("failure" in folder) return [byName, 0, 0, 0];
  return [byName, Math.sign(folder.plans.length), Number(folder.isInitialised), folder.modified];
}

/** @param {import("./inputs.js").Input | undefined} input */
async function isSavedPlan(input) {
  const start = input && "blob" in input ? input.blob.slice(0, 2).text() : Promise.resolve("");
  return (await start.catch(() => "")) === "PK";
}
