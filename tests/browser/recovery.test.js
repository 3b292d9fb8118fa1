// What the viewer shows after an apply, and of a run that lacks a plan or has a stale one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { nextEvent, openCase, openContents, reportOf } from "./harness.js";

const recorded = (name, ...files) =>
  files.map((file) => readFileSync(path.join(ROOT, "tests/recover", name, file), "utf8")).join("\n");
const details = (page) => page.getByRole("region", { name: "Details" });

for (const colorScheme of ["light", "dark"]) {
  test(`a failed apply opens on what is broken and what to run, in the ${colorScheme} theme`, async (t) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const both = recorded("not-recreated", "plan.json", "apply.txt");
    const page = await openContents(t, both, { colorScheme, permissions });
    await page.locator(".recovery-row.selected", { hasText: "The apply failed" }).waitFor();
    const broken = await details(page).locator(".broken").allTextContents();
    assert.match(broken.join("\n"), /^deleted.*terraform_data\.server[^]*^tainted.*terraform_data\.network/m);
    await details(page).locator(".inert", { hasText: "replace terraform_data.network" }).waitFor();
    await assertAccessible(page, "the recovery");

    await page.keyboard.press("c");
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "terraform plan -out=next.tfplan");

    await details(page).getByRole("button", { name: "failed" }).click();
    assert.equal((await nextEvent(page, "select")).step, "create terraform_data.network");
    await details(page).locator(".kicker .chip", { hasText: "failed" }).waitFor();
    assert.match(await details(page).locator(".quoted").innerText(), /local-exec provisioner error/);
    await details(page)
      .getByRole("button", { name: /create terraform_data\.server.*never started/ })
      .waitFor();
    await assertAccessible(page, "a failed step");
  });
}

test("a log alone says that it cannot name what never started", async (t) => {
  const page = await openContents(t, recorded("not-recreated", "apply.txt"));
  await details(page).getByRole("button", { name: "failed" }).click();
  await details(page).locator(".split", { hasText: "does not name the steps that never started" }).waitFor();
  assert.doesNotMatch(await details(page).innerText(), /never run|no other step/);
});

test("a missing plan and old inputs are said beside the verdict", async (t) => {
  const report = await reportOf(await openCase(t, "no-changes"));
  report.plans[0].caveats.push({ code: "stale-inputs", message: "It was planned on old outputs.", blocks: false });
  const stale = await openContents(t, JSON.stringify(report));
  assert.match(await stale.locator(".verdict.warnings").innerText(), /Passes with 1 caveat[^]*on old outputs/);

  const errors = [{ source: "live/db", code: "missing", message: "It has no plan." }];
  const partial = await openContents(t, JSON.stringify({ ...report, verdict: "blocked", errors }));
  assert.equal(await partial.locator(".verdict.blocked .stamp").innerText(), "Blocked by 1 missing plan");
  assert.match(await partial.locator(".own-look").innerText(), /plan\.json: passes with warnings/);
  await assertAccessible(partial, "a run that lacks a plan");
});
