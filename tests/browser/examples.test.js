import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { ROOT } from "../support/recorded.js";
import { openPage, scratchFolder, startSite } from "./harness.js";

async function selectsARow(page) {
  await page.locator(".change-row", { hasText: "aws_launch_configuration" }).click();
  await page.locator("#selected", { hasText: "aws_launch_configuration.agent" }).waitFor();
}

test("the plain HTML example embeds the viewer both ways", async (t) => {
  const folders = { "/embed/": path.join(ROOT, "examples"), "/": path.join(ROOT, "dist") };
  const page = await openPage(t, `${(await startSite(t, { folders })).origin}/embed/html/`);
  await page.locator("#verdict", { hasText: "blocked" }).waitFor();
  await page.locator("#frame-verdict", { hasText: "blocked" }).waitFor();
  await selectsARow(page);
});

test("the React example works once bundled, with its worker", async (t) => {
  const outDir = scratchFolder(t);
  await build({ root: path.join(ROOT, "examples/react"), logLevel: "error", build: { outDir } });
  const site = await startSite(t, { folders: { "/": outDir } });
  const page = await openPage(t, site.origin);
  await page.locator("#verdict", { hasText: "blocked" }).waitFor();
  await selectsARow(page);
  await page.getByLabel("Waive in-use-delete").check();
  await page.locator("#verdict", { hasText: "pass" }).waitFor();
  assert.equal(site.requested.filter((url) => url.includes("planlens-worker")).length, 2);
});
