// Dragging files and folders from the disk onto a page.

import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { BROWSER } from "./browsers.js";

/** @typedef {{ name: string, modified: number, base64?: string, children?: Dragged[] }} Dragged */

/**
 * @param {import("playwright-core").Page} page
 * @param {string[]} files
 */
export async function dropFiles(page, files, point = { x: 300, y: 300 }) {
  if (BROWSER === "firefox") return page.evaluate(dispatchDrop, { point, dragged: files.map(describe) });
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await devtools.send("Input.dispatchDragEvent", { type, ...point, data });
  }
  await devtools.detach();
}

/**
 * @param {string} file
 * @returns {Dragged}
 */
function describe(file) {
  const stat = statSync(file);
  const about = { name: path.basename(file), modified: stat.mtimeMs };
  if (!stat.isDirectory()) return { ...about, base64: readFileSync(file, "base64") };
  return { ...about, children: readdirSync(file).map((name) => describe(path.join(file, name))) };
}

/**
 * Runs in the page. WebDriver cannot drag from outside, so the events are made here. Nor can a script
 * put a folder in a `DataTransfer`, so the entries are stand-ins.
 * @param {{ point: { x: number, y: number }, dragged: Dragged[] }} drop
 */
function dispatchDrop({ point, dragged }) {
  /** @param {Dragged} item */
  const fileOf = ({ name, modified, base64 = "" }) =>
    new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { lastModified: modified });
  /** @type {(item: Dragged) => object} */
  const entryOf = (item) => ({
    name: item.name,
    isDirectory: Boolean(item.children),
    file: (/** @type {(file: File) => void} */ take) => take(fileOf(item)),
    createReader() {
      const unread = (item.children ?? []).map(entryOf);
      return { readEntries: (/** @type {(entries: object[]) => void} */ take) => take(unread.splice(0, 3)) };
    },
  });
  const dataTransfer = new DataTransfer();
  for (const item of dragged) dataTransfer.items.add(fileOf(item));
  const items = dragged.map((item) => ({
    kind: "file",
    getAsFile: () => fileOf(item),
    webkitGetAsEntry: () => entryOf(item),
  }));
  Object.defineProperty(dataTransfer, "items", { value: items });

  const outer = document.elementFromPoint(point.x, point.y);
  const target = outer?.shadowRoot?.elementFromPoint(point.x, point.y) ?? outer;
  for (const type of ["dragenter", "dragover", "drop"]) {
    const event = new DragEvent(type, { bubbles: true, cancelable: true, composed: true });
    target?.dispatchEvent(Object.defineProperty(event, "dataTransfer", { value: dataTransfer }));
  }
}
