// Back, Forward and reloading, on the viewer's own page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { casePath, nativeCheck } from "../support/recorded.js";
import { dropFiles } from "./drop.js";
import { goInHistory, nextEvent, openCase, openViewer, reportOf, showView } from "./harness.js";

const addressOf = async (page) => new URL(await page.evaluate(() => location.href));
const nextSource = async (page) => (await nextEvent(page, "report")).plans[0].source;

/** Waits until the tab keeps this many reports, and returns all that the origin has stored. */
async function keptReports(page, count) {
  await page.waitForFunction((count) => sessionStorage.length === count, count);
  const stored = await page.evaluate(() => [...Object.values(sessionStorage), ...Object.values(localStorage)]);
  return stored.map((base64) => JSON.parse(gunzipSync(Buffer.from(base64, "base64"))));
}

test("Back and Forward walk through views and selections, and keep the search", async (t) => {
  const page = await openCase(t, "mixed-ebs");
  const shows = (view) => page.getByRole("tab", { name: view, selected: true }).waitFor();
  await page.locator(".change-row", { hasText: "aws_volume_attachment" }).click();
  await showView(page, "Order");
  await page.locator(".change-row", { hasText: "aws_instance" }).first().click();
  await page.getByRole("searchbox").fill("aws_");

  await goInHistory(page);
  await page.locator(".change-row.selected", { hasText: "aws_volume_attachment" }).waitFor();
  await shows("Order");
  await goInHistory(page);
  await shows("Why");
  await goInHistory(page);
  await page.waitForFunction(() => window.heard.select.at(-1) === null);
  await goInHistory(page, 2);
  await shows("Order");
  assert.equal(await page.getByRole("searchbox").inputValue(), "aws_");
  assert.equal(await page.evaluate(() => window.heard.report.length), 1);
});

test("opening a file takes ?src= out of the address, and Back finds each earlier plan", async (t) => {
  const page = await openCase(t, "cascade");
  await nextSource(page);
  await dropFiles(page, [casePath("mixed-ebs", "plan.txt")]);
  await nextSource(page);
  assert.equal((await addressOf(page)).search, "");
  await dropFiles(page, [casePath("mixed-ebs", "tfplan")]);
  await keptReports(page, 2);

  await page.reload();
  assert.equal(await nextSource(page), "tfplan");
  await goInHistory(page);
  assert.equal(await nextSource(page), "plan.txt");
  await goInHistory(page);
  assert.equal(await nextSource(page), "plan.json");
  assert.match((await addressOf(page)).search, /cascade/);
});

test("a reload brings back the masked report and the place, and never a shown value", async (t) => {
  const page = await openViewer(t);
  const saved = casePath("database-no-snapshot-name", "tfplan");
  const masked = JSON.parse(nativeCheck(saved).stdout);
  await dropFiles(page, [saved]);
  await nextSource(page);
  await showView(page, "Order");
  await page.getByRole("switch", { name: "Show values" }).click();
  await nextSource(page);
  assert.notDeepEqual(await reportOf(page), masked);
  assert.deepEqual(await keptReports(page, 1), [masked]);

  await page.reload();
  await page.getByRole("tab", { name: "Order", selected: true }).waitFor();
  assert.deepEqual(await reportOf(page), masked);
  assert.deepEqual(await keptReports(page, 1), [masked]);
});

test("a report that the browser did not keep is said to be gone", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, [casePath("no-changes")]);
  await keptReports(page, 1);
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await page.getByRole("alert").filter({ hasText: "Open the plan again" }).waitFor();
});

test("the theme outlasts a reload", async (t) => {
  const page = await openViewer(t);
  await page.getByRole("button", { name: "Switch theme" }).click();
  await page.locator(".app.dark").waitFor();
  await page.reload();
  await page.locator(".app.dark").waitFor();
  await page.getByRole("button", { name: "Switch theme" }).click();
  await page.locator(".app.light").waitFor();
});
