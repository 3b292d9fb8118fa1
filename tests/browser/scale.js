// Measures the viewer on a large plan, beside conftest: see `cargo xtask bench-viewer --help`.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { launchChromium } from "./browsers.js";
import { dropFiles } from "./drop.js";
import { serve } from "./server.js";

/** @typedef {import("playwright-core").Page} Page */

const DIST = path.join(import.meta.dirname, "../../dist");
const RUNS = 3;
const [conftest, conftestPolicy, plan] = process.argv.slice(2);

/** @type {Record<string, (page: Page) => Promise<unknown>>} */
const ACTIONS = {
  "select a change": (page) => page.locator(".change-row").first().click(),
  "show Order": (page) => page.getByRole("tab", { name: "Order" }).click(),
  "select a step": (page) => page.locator("g.node").first().dispatchEvent("click"),
  "show Dependencies": (page) => page.getByRole("tab", { name: "Dependencies" }).click(),
  "show Why": (page) => page.getByRole("tab", { name: "Why" }).click(),
  search: (page) => page.getByRole("searchbox").pressSequentially("aws_"),
};

function timeConftest() {
  const start = performance.now();
  const { error, status } = spawnSync(conftest, ["test", "--policy", conftestPolicy, plan], { stdio: "ignore" });
  if (error || (status !== 0 && status !== 1)) throw error ?? new Error(`conftest exited with ${status}`);
  return performance.now() - start;
}

/**
 * The longest main-thread task during an action and the frames after it. Under 50 ms gives 0.
 * @param {Page} page
 * @param {(page: Page) => Promise<unknown>} action
 */
async function longestTask(page, action) {
  const watch = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const durations = [];
    const observer = new PerformanceObserver((list) => durations.push(...list.getEntries().map((e) => e.duration)));
    observer.observe({ type: "longtask" });
    return durations;
  });
  await action(page);
  await page.waitForTimeout(500);
  return watch.evaluate((durations) => Math.max(0, ...durations));
}

/**
 * Drops the plan, and times that until the verdict, the list and the graph are painted.
 * @param {Page} page
 */
async function timeFirstScreen(page) {
  const start = performance.now();
  await dropFiles(page, [path.resolve(plan)]);
  await page.waitForFunction(() => {
    const shadow = document.querySelector("planlens-viewer")?.shadowRoot;
    return [".headline", "g.node", ".finding-row, .change-row"].every((part) => shadow?.querySelector(part));
  });
  await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
  return performance.now() - start;
}

/** One visit in a new browser, so that no compiled code is cached. */
async function visit() {
  const site = await serve({ folders: { "/": DIST } });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(site.origin);
    await page.locator("button.example").first().waitFor();
    let firstScreen = 0;
    /** @type {Record<string, number>} */
    const tasks = { open: await longestTask(page, async () => (firstScreen = await timeFirstScreen(page))) };
    for (const [name, action] of Object.entries(ACTIONS)) tasks[name] = await longestTask(page, action);
    const sizes = [...new Set(site.requested)].map((url) => gzipSync(readFileSync(path.join(DIST, url))).length);
    return { firstScreen, tasks, download: sizes.reduce((sum, size) => sum + size) };
  } finally {
    await browser.close();
    site.close();
  }
}

/** @param {number[]} values */
function median(values) {
  return Math.round(values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]);
}

const runs = [];
while (runs.length < RUNS) runs.push({ baseline: timeConftest(), ...(await visit()) });
const baseline = median(runs.map((run) => run.baseline));
const firstScreen = median(runs.map((run) => run.firstScreen));
console.log(`${plan}: medians of ${RUNS} runs`);
console.log(`conftest: ${baseline} ms`);
console.log(`first screen: ${firstScreen} ms, ${(firstScreen / baseline).toFixed(2)} of conftest's time`);
console.log(`download: ${runs[0].download} bytes, gzipped`);
console.log("longest main-thread task in any run:");
for (const name of Object.keys(runs[0].tasks)) {
  const longest = Math.max(...runs.map((run) => run.tasks[name]));
  console.log(`  ${name}: ${longest || "under 50"} ms`);
}
