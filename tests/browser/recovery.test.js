// What the viewer shows after an apply, and of a run that lacks a plan or has a stale one.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { COMMAND, ROOT, outsideCi } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { dropFiles } from "./drop.js";
import { nextEvent, openCase, openContents, openViewer, reportOf, scratchTree, showView } from "./harness.js";

const folderOf = (name) => path.join(ROOT, "tests/recover", name);
const recorded = (name, file) => readFileSync(path.join(folderOf(name), file), "utf8");
const details = (page) => page.getByRole("region", { name: "Details" });

async function openFiles(t, name, files, options) {
  const page = await openViewer(t, options);
  await dropFiles(
    page,
    files.map((file) => path.join(folderOf(name), file)),
  );
  await nextEvent(page, "report");
  return page;
}

for (const files of [
  ["plan.json", "apply.txt"],
  ["apply.jsonl", "tfplan"],
  ["plan.txt", "apply.txt"],
]) {
  test(`${files.join(" and ")}, dropped together, are joined as the command joins them`, async (t) => {
    const options = { cwd: folderOf("not-recreated"), env: outsideCi(), encoding: "utf8" };
    const native = JSON.parse(spawnSync(COMMAND, ["check", ...files, "--format", "json"], options).stdout);
    assert.deepEqual(
      native.plans.map(({ recovery }) => recovery.log),
      files.filter((it) => it.startsWith("apply")),
    );
    assert.deepEqual(await reportOf(await openFiles(t, "not-recreated", files)), native);
  });
}

test("in a folder of plans, a log joins only the plan beside it", async (t) => {
  const [plan, log] = ["plan.json", "apply.txt"].map((file) => recorded("not-recreated", file));
  const page = await openViewer(t);
  await dropFiles(page, [scratchTree(t, "out", { "a/plan.json": plan, "b/plan.json": plan, "b/apply.txt": log })]);
  await nextEvent(page, "report");
  assert.deepEqual(
    (await reportOf(page)).plans.map(({ source, recovery }) => [source, recovery?.log]),
    [
      ["out/a/plan.json", undefined],
      ["out/b/plan.json", "out/b/apply.txt"],
    ],
  );
});

test("Order gives each step the status that the report has", async (t) => {
  const page = await openFiles(t, "not-recreated", ["plan.json", "apply.txt"]);
  await showView(page, "Order");
  const strip = page.locator(".stepper", { hasText: "In the log" });
  await strip.waitFor();
  const statuses = (await reportOf(page)).plans[0].steps.flatMap(({ status }) => status?.replace("-", " ") ?? []);
  const cards = await page.locator("g.node").allTextContents();
  for (const status of ["done", "failed", "never started"]) {
    const count = statuses.filter((it) => it === status).length;
    assert.ok(count > 0, status);
    assert.equal(cards.filter((text) => text.includes(status)).length, count, status);
    await strip.getByText(`${count} ${status}`).waitFor();
  }
  await assertAccessible(page, "the statuses");
});

for (const colorScheme of ["light", "dark"]) {
  test(`a failed apply opens on what is broken and what to run, in the ${colorScheme} theme`, async (t) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await openFiles(t, "not-recreated", ["plan.json", "apply.txt"], { colorScheme, permissions });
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
