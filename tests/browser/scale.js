// Measures the viewer on a large plan, beside conftest and another build: see `cargo xtask bench-viewer --help`.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { launchChromium } from "./browsers.js";
import { dropFiles } from "./drop.js";
import { serve } from "./server.js";

/** @typedef {import("playwright-core").Page} Page */

const DIST = path.join(import.meta.dirname, "../../dist");
const [conftest, conftestPolicy, plan, otherDist] = process.argv.slice(2);
/** Two builds differ by less than a build and conftest do. */
const RUNS = otherDist ? 7 : 3;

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

/**
 * One visit in a new browser, so that no compiled code is cached.
 * @param {string} dist
 * @param {typeof ACTIONS} actions What to do after the first screen.
 */
async function visit(dist, actions) {
  const site = await serve({ folders: { "/": dist } });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(site.origin);
    await page.locator("button.example").first().waitFor();
    let firstScreen = 0;
    /** @type {Record<string, number>} */
    const tasks = { open: await longestTask(page, async () => (firstScreen = await timeFirstScreen(page))) };
    for (const [name, action] of Object.entries(actions)) tasks[name] = await longestTask(page, action);
    const sizes = [...new Set(site.requested)].map((url) => gzipSync(readFileSync(path.join(dist, url))).length);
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

/** @param {{ firstScreen: number }[]} visits */
function firstScreens(visits) {
  const times = visits.map((it) => Math.round(it.firstScreen));
  return { middle: median(times), range: `${Math.min(...times)} to ${Math.max(...times)}` };
}

const baselines = [];
/** @type {Awaited<ReturnType<typeof visit>>[][]} */
const [runs, otherRuns] = [[], []];
for (let round = 0; round < RUNS; round++) {
  baselines.push(timeConftest());
  const turns = [async () => runs.push(await visit(DIST, ACTIONS))];
  if (otherDist) turns.push(async () => otherRuns.push(await visit(otherDist, {})));
  // Neither build always goes first.
  for (const turn of round % 2 === 0 ? turns : turns.toReversed()) await turn();
}
const [baseline, own] = [median(baselines), firstScreens(runs)];
console.log(`${plan}: medians of ${RUNS} runs`);
console.log(`conftest: ${baseline} ms`);
console.log(`first screen: ${own.middle} ms (${own.range}), ${(own.middle / baseline).toFixed(2)} of conftest's time`);
if (otherDist) {
  const { middle, range } = firstScreens(otherRuns);
  console.log(`first screen of ${otherDist}: ${middle} ms (${range})`);
  console.log(`this build takes ${(own.middle / middle).toFixed(2)} of that one's time`);
}
console.log(`download: ${runs[0].download} bytes, gzipped`);
console.log("longest main-thread task in any run:");
for (const name of Object.keys(runs[0].tasks)) {
  const longest = Math.max(...runs.map((run) => run.tasks[name]));
  console.log(`  ${name}: ${longest || "under 50"} ms`);
}
