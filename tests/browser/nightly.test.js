// The reports of a nightly run in the viewer, and the page that sums them up.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { COMMAND, ROOT, nativeCheck, outsideCi } from "../support/recorded.js";
import { dropFiles } from "./drop.js";
import { nextEvent, openPage, openViewer, scratchFile, scratchFolder } from "./harness.js";

const NIGHTS = path.join(ROOT, "tests/drift");
const JOBS = readdirSync(path.join(NIGHTS, "tuesday"));

/**
 * A folder with a report for each job, in which every plan is called `tfplan`.
 * @param {import("node:test").TestContext} t
 */
function reports(t) {
  const folder = path.join(scratchFolder(t), "tonight");
  for (const job of JOBS) {
    mkdirSync(path.join(folder, job), { recursive: true });
    writeFileSync(
      path.join(folder, job, "report.json"),
      nativeCheck(path.join(NIGHTS, "tuesday", job, "tfplan")).stdout,
    );
  }
  return folder;
}

test("the viewer opens a night's reports, and tells the jobs apart by their folders", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, [reports(t)]);
  const { verdict, plans } = await nextEvent(page, "report");
  assert.equal(verdict, "blocked");
  assert.deepEqual(
    plans.map((/** @type {{ source: string }} */ plan) => plan.source).sort(),
    JOBS.map((job) => `tonight/${job}`).sort(),
  );
  await page.getByLabel("Plan", { exact: true }).selectOption({ index: JOBS.toSorted().indexOf("alerts") });
  await page.locator(".headline", { hasText: "2 resources changed outside Terraform" }).waitFor();
});

test("the summary's page leads from a shared finding to a job's plan", async (t) => {
  const flags = ["--since", path.join(NIGHTS, "monday"), "--format", "html"];
  const { stdout } = spawnSync(COMMAND, ["summary", reports(t), ...flags], { encoding: "utf8", env: outsideCi() });
  const page = await openPage(t, pathToFileURL(scratchFile(t, "summary.html", stdout)).href);
  await page.locator("main > details > summary", { hasText: /safeguard-lowered in 2 jobs, new in 1/ }).click();
  await page.getByRole("link", { name: "logs-us" }).click();
  await page.locator(":target > summary", { hasText: "logs-us" }).click();
  assert.match(await page.locator(":target > div").innerText(), /retention_in_days/);
});
