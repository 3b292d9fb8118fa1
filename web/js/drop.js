// Sorts what the user drops or picks into plans, policies and folders of configuration.

import { holdsConfiguration, isWorthListing, readFolder } from "./folders.js";
import { describeError } from "./inputs.js";

/** @typedef {import("./inputs.js").Failure} Failure */
/** @typedef {{ name: string, files: Map<string, File> }} Listing A folder's files, by their path in it. */
/** @typedef {{ name: string, text: string } | Failure} PolicyFile */

/**
 * @typedef {object} Dropped
 * @property {import("./inputs.js").Input[]} inputs
 * @property {PolicyFile[]} policies
 * @property {import("./folders.js").Folder[]} folders
 */

const MOST_FILES = 20_000;

/**
 * A drop's files and folders. The browser gives them out only during the event.
 * @param {DataTransfer} transfer
 * @returns {(File | FileSystemDirectoryEntry)[]}
 */
export function itemsOfDrop(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  return items.flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return [entry?.isDirectory ? /** @type {FileSystemDirectoryEntry} */ (entry) : (item.getAsFile() ?? [])].flat();
  });
}

/**
 * @param {(File | FileSystemDirectoryEntry)[]} items
 * @returns {Promise<Dropped>}
 */
export async function sortItems(items) {
  /** @type {Dropped} */
  const dropped = { inputs: [], policies: [], folders: [] };
  const picked = items.filter((item) => item instanceof File).filter((file) => file.webkitRelativePath);
  if (picked.length > 0) await addFolder(dropped, picked[0].webkitRelativePath.split("/")[0], () => listPicked(picked));
  for (const item of picked.length > 0 ? [] : items) {
    if (!(item instanceof File)) await addFolder(dropped, item.name, () => listDropped(item));
    else if (/\.toml$/i.test(item.name)) dropped.policies.push(await readPolicy(item));
    else dropped.inputs.push({ name: item.name, blob: item });
  }
  return dropped;
}

/**
 * A folder with no configuration is one of plans. Each file in it is opened, so that none is missed.
 * @param {Dropped} dropped
 * @param {string} name
 * @param {() => Promise<Map<string, File>>} list
 */
async function addFolder({ inputs, folders }, name, list) {
  try {
    const files = await list();
    if (holdsConfiguration(files)) return void folders.push(await readFolder({ name, files }));
    const paths = [...files.keys()].filter((path) => !/(^|\/)\./.test(path)).sort();
    if (paths.length === 0) inputs.push({ name, failure: "the folder is empty" });
    for (const path of paths) inputs.push({ name: `${name}/${path}`, blob: /** @type {File} */ (files.get(path)) });
  } catch (error) {
    folders.push({ name, failure: describeError(error) });
  }
}

/** @param {File[]} picked */
async function listPicked(picked) {
  const files = new Map();
  for (const file of picked) {
    const path = file.webkitRelativePath.replace(/^[^/]*\//, "");
    if (isWorthListing(path)) addListed(files, path, file);
  }
  return files;
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @param {Map<string, File>} files
 */
async function listDropped(folder, prefix = "", files = new Map()) {
  const reader = folder.createReader();
  /** @type {() => Promise<FileSystemEntry[]>} */
  const nextEntries = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await nextEntries(); entries.length > 0; entries = await nextEntries()) {
    for (const entry of entries) {
      const path = prefix + entry.name + (entry.isDirectory ? "/" : "");
      if (!isWorthListing(path)) continue;
      if (entry.isDirectory) await listDropped(/** @type {FileSystemDirectoryEntry} */ (entry), path, files);
      else addListed(files, path, await fileOfEntry(/** @type {FileSystemFileEntry} */ (entry)));
    }
  }
  return files;
}

/**
 * @param {FileSystemFileEntry} entry
 * @returns {Promise<File>}
 */
function fileOfEntry(entry) {
  return new Promise((resolve, reject) => entry.file(resolve, reject));
}

/**
 * @param {Map<string, File>} files
 * @param {string} path
 * @param {File} file
 */
function addListed(files, path, file) {
  if (files.set(path, file).size <= MOST_FILES) return;
  throw new Error(`the folder has over ${MOST_FILES.toLocaleString("en")} files; drop only the root module's`);
}

/**
 * @param {File} file
 * @returns {Promise<PolicyFile>}
 */
async function readPolicy(file) {
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
    return { name: file.name, text: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch (error) {
    const failure = error instanceof TypeError ? "it is not UTF-8 or UTF-16 text" : describeError(error);
    return { name: file.name, failure };
  }
}
