import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { COMMAND_WITH_VIEWER, casePath, caseText, nativeCheck } from "../support/recorded.js";
import { dropFiles } from "./drop.js";
import { VIEWER, nextEvent, openCase, openPage, openViewer, otherRequests, scratchFile, showView } from "./harness.js";

const SECRET = "CANARY-9f3b";
const AWKWARD_KEY = "<img src=x onerror=alert(1)>";

/** Selects every row and shows every view, and returns all the markup that was drawn on the way. */
async function browseEverything(page) {
  const drawn = [];
  const keep = async () => drawn.push(await page.locator("planlens-viewer").evaluate((v) => v.shadowRoot.innerHTML));
  await page.locator(".change-row").first().waitFor();
  for (const view of ["Order", "Dependencies", "Why"]) {
    await showView(page, view);
    await keep();
  }
  for (const row of await page.locator(".finding-row, .change-row").all()) {
    await row.click();
    await keep();
  }
  return drawn.join("\n");
}

async function assertAwkwardTextStaysText(page) {
  await page.locator(".change-row", { hasText: AWKWARD_KEY }).click();
  await page.locator(".details", { hasText: "</script><b>bold</b>" }).waitFor();
  const markup = await browseEverything(page);
  assert.match(markup, /&lt;img src=x/);
  // Attribute values are left out, since they may hold these characters unescaped.
  assert.doesNotMatch(markup.replaceAll(/="[^"]*"/g, ""), /<img|<script|<b>bold/);
}

function openOfflineReport(t, name) {
  const { stdout } = nativeCheck(casePath(name), "html", COMMAND_WITH_VIEWER);
  assert.ok(!stdout.includes(SECRET));
  return openPage(t, pathToFileURL(scratchFile(t, "report.html", stdout)).href, { offline: true });
}

test("it requests its own files and its src, and nothing else", async (t) => {
  const page = await openCase(t, "cascade");
  await browseEverything(page);
  await nextEvent(page, "report");
  await dropFiles(page, [casePath("mixed-ebs")]);
  await nextEvent(page, "report");
  const { origin } = new URL(page.url());
  const own = ["", "page.css", "page.js", "viewer.js", "viewer.wasm", "worker.js"];
  const expected = own.map((name) => origin + VIEWER + (name && `planlens-${name}`));
  const requested = new Set(page.requested.map((url) => url.split("?")[0]).filter((url) => !url.endsWith("icon.svg")));
  assert.deepEqual(requested, new Set([...expected, `${origin}/cases/cascade/plan.json`]));
});

for (const name of ["secret-forces-replace", "database-encrypted", "database-no-snapshot-name"]) {
  test(`the secret in ${name} reaches neither the page nor the report`, async (t) => {
    assert.ok(caseText(name).includes(SECRET));
    const page = await openViewer(t);
    for (const form of ["plan.json", "tfplan"]) {
      await dropFiles(page, [casePath(name, form)]);
      await nextEvent(page, "report");
      const report = await page.locator("planlens-viewer").evaluate((viewer) => JSON.stringify(viewer.report));
      assert.ok(!(report + (await browseEverything(page)) + page.url()).includes(SECRET), form);
    }
  });
}

test("markup in a plan stays text", async (t) => {
  await assertAwkwardTextStaysText(await openCase(t, "awkward-text"));
});

test("an HTML report opens offline from a file, and markup stays text in it", async (t) => {
  const page = await openOfflineReport(t, "awkward-text");
  await assertAwkwardTextStaysText(page);
  assert.deepEqual(otherRequests(page), []);
});

test("an HTML report holds the command's report and no secret", async (t) => {
  const page = await openOfflineReport(t, "database-encrypted");
  await nextEvent(page, "report");
  const shown = await page.locator("planlens-viewer").evaluate((viewer) => viewer.report);
  assert.deepEqual(shown, JSON.parse(nativeCheck(casePath("database-encrypted")).stdout));
});
