// The system's browsers. Firefox is the stock one, driven over WebDriver BiDi.

import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

/** The browser that this run tests. */
export const BROWSER = process.env.PLANLENS_BROWSER ?? "chromium";
if (BROWSER !== "chromium" && BROWSER !== "firefox") throw new Error("PLANLENS_BROWSER is chromium or firefox.");

/**
 * @param {string} variable
 * @param {string[]} names
 */
function program(variable, names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${variable} to its path.`);
  return found;
}

export function launchChromium() {
  const executablePath = program("CHROMIUM", ["chromium"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

const FIREFOX_DOWNLOADS = path.join(tmpdir(), `planlens-downloads-${process.pid}`);

/** @param {string} colorScheme */
function launchFirefox(colorScheme) {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: program("FIREFOX", ["firefox-esr", "firefox"]),
    downloadsPath: FIREFOX_DOWNLOADS,
    firefoxUserPrefs: {
      "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
      "dom.events.testing.asyncClipboard": true,
    },
  });
}

/** @type {Map<string, Promise<import("playwright-core").Browser>>} */
const running = new Map();

/**
 * A fresh profile in the browser under test.
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function newContext(options) {
  // Firefox takes the colour scheme and the clipboard's permissions as preferences, when it starts.
  // It lacks the command by which playwright-core 1.66 sets the scheme, hence the older version.
  const isFirefox = BROWSER === "firefox";
  const scheme = (isFirefox && options.colorScheme) || "light";
  const browser = running.get(scheme) ?? (isFirefox ? launchFirefox(scheme) : launchChromium());
  running.set(scheme, browser);
  return (await browser).newContext(isFirefox ? { ...options, permissions: undefined } : options);
}

/** @param {import("playwright-core").Locator} target */
export async function doubleClick(target) {
  if (BROWSER === "chromium") return target.dblclick();
  // Firefox counts each of Playwright's clicks as a first one.
  await target.click();
  await target.dispatchEvent("click", { detail: 2 });
}

/**
 * The text of the file that a click on the button saves under this name.
 * @param {import("playwright-core").Locator} button
 * @param {string} name
 */
export async function download(button, name) {
  if (BROWSER === "chromium") {
    const isMeant = (/** @type {import("playwright-core").Download} */ it) => it.suggestedFilename() === name;
    const [saved] = await Promise.all([button.page().waitForEvent("download", isMeant), button.click()]);
    return readFileSync(await saved.path(), "utf8");
  }
  // Firefox gives a blob's download no id, and Playwright then drops its event.
  await button.click();
  const file = path.join(FIREFOX_DOWNLOADS, name);
  for (const end = Date.now() + 60_000; Date.now() < end; await sleep(100)) {
    if (statSync(file, { throwIfNoEntry: false })?.size) return readFileSync(file, "utf8");
  }
  throw new Error(`${name} was not saved`);
}

export async function closeBrowsers() {
  for (const browser of running.values()) await (await browser).close();
  rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true });
}
