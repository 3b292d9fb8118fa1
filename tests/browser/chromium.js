// The system's Chromium, and the things that a user does to it from outside the page.

import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export function launchChromium() {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Drags files from the disk onto a point of the page, as the operating system would.
 * @param {import("playwright-core").Page} page
 * @param {string[]} files
 */
export async function dropFiles(page, files, point = { x: 400, y: 300 }) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await devtools.send("Input.dispatchDragEvent", { type, ...point, data });
  }
  await devtools.detach();
}
