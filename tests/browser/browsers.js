// The system's browsers. Firefox is the stock one, driven over WebDriver BiDi.

import { existsSync } from "node:fs";
import path from "node:path";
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

/** @param {string} colorScheme */
function launchFirefox(colorScheme) {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: program("FIREFOX", ["firefox-esr", "firefox"]),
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

export async function closeBrowsers() {
  for (const browser of running.values()) await (await browser).close();
}
