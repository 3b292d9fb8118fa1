// What a plan is judged on: the policy, the folders, and the switch that shows values.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, blocksStack, casePath, caseText, nativeCheck } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { dropFiles } from "./drop.js";
import { assign, nextEvent, openCase, openPortal, openViewer, reportOf, scratchFile, scratchTree } from "./harness.js";

const WAIVER = 'version = 1\n[[waiver]]\nrule = "in-use-delete"\nreason = "The group is drained first."\n';
const COUNT_GROWS = path.join(ROOT, "tests/origins/plans/count-grows.tfplan");

const verdict = async (page) => (await nextEvent(page, "report")).verdict;
const click = (page, name) => page.getByRole("button", { name }).click();

test("a dropped policy is named, judges this plan and the next, and can be removed", async (t) => {
  const page = await openCase(t, "launch-config-in-use");
  assert.equal(await verdict(page), "blocked");
  assert.equal(await page.locator(".policy").innerText(), "Default policy");
  await dropFiles(page, [scratchFile(t, "lenient.toml", Buffer.from(`\ufeff${WAIVER}`, "utf16le"))]);
  assert.equal(await verdict(page), "pass");
  assert.equal((await page.locator(".policy").innerText()).trim(), "lenient.toml");
  await dropFiles(page, [casePath("launch-config-in-use", "plan.txt")]);
  assert.equal(await verdict(page), "pass");
  await click(page, "Remove the policy");
  assert.equal(await verdict(page), "blocked");
});

test("a wrong policy gives no verdict until it is removed", async (t) => {
  const page = await openCase(t, "no-changes");
  await verdict(page);
  await dropFiles(page, [scratchFile(t, "wrong.toml", WAIVER.replace("in-use-delete", "in-use-delte"))]);
  const [error] = await nextEvent(page, "error");
  assert.deepEqual([error.source, error.code, await reportOf(page)], ["wrong.toml", "bad-policy", null]);
  await click(page, "Remove the policy");
  assert.equal(await verdict(page), "pass");
});

test("the host's policy wins over a dropped one, whichever comes first", async (t) => {
  const page = await openPortal(t, '<planlens-viewer src="/cases/launch-config-in-use/plan.json"></planlens-viewer>');
  const lenient = scratchFile(t, "lenient.toml", WAIVER);
  await verdict(page);
  await dropFiles(page, [lenient]);
  assert.equal(await verdict(page), "pass");
  await assign(page, { policy: "version = 1" });
  assert.equal(await verdict(page), "blocked");
  await dropFiles(page, [lenient]);
  assert.equal(await verdict(page), "blocked");
  assert.equal(await page.locator(".policy").innerText(), "This page's policy");
  await page.getByRole("status").filter({ hasText: "lenient.toml does not apply" }).waitFor();
});

test("the switch shows a saved plan's values as --show-values does, for that plan only", async (t) => {
  const page = await openViewer(t);
  const saved = casePath("database-no-snapshot-name", "tfplan");
  const native = (...flags) => JSON.parse(nativeCheck(saved, "json", undefined, flags).stdout);
  const toggle = page.getByRole("switch", { name: "Show values" });
  assert.notDeepEqual(native(), native("--show-values"));
  await dropFiles(page, [saved]);
  await verdict(page);
  await page.locator(".change-row").first().click();

  await toggle.press("Space");
  await verdict(page);
  assert.deepEqual(await reportOf(page), native("--show-values"));
  assert.doesNotMatch(JSON.stringify(await reportOf(page)), /CANARY/);
  await page.locator(".change-row.selected").waitFor();
  assert.ok((await toggle.isChecked()) && (await toggle.evaluate((it) => it.matches(":focus"))));

  await dropFiles(page, [saved]);
  await verdict(page);
  assert.deepEqual([await toggle.isChecked(), await reportOf(page)], [false, native()]);
});

test("there is no switch for a report, nor where the host has decided", async (t) => {
  const page = await openPortal(t, "<planlens-viewer></planlens-viewer>");
  const report = nativeCheck(casePath("cascade")).stdout;
  for (const properties of [{ plan: report }, { plan: caseText("cascade"), policy: { show_values: false } }]) {
    await assign(page, properties);
    await verdict(page);
    assert.equal(await page.getByRole("switch").count(), 0);
  }
});

/** The two sides of the recorded edit, each under `within` in a folder of the given name. */
function countGrows(t, [before, after], { within = "", beside = {} } = {}) {
  const base = blocksStack();
  const source = { ...base, "main.tf": base["main.tf"].replace("default = 2", "default = 3"), ...beside };
  const placed = (files) => Object.fromEntries(Object.entries(files).map(([name, it]) => [within + name, it]));
  return [scratchTree(t, before, placed(base)), scratchTree(t, after, placed(source))];
}

async function nextOrigin(page) {
  await verdict(page);
  const { certainty, message } = (await reportOf(page)).plans[0].origins[0];
  return certainty === "certain" ? message : certainty;
}

const EDIT = "var.replicas changes from 2 to 3";

for (const colorScheme of ["light", "dark"]) {
  test(`two folders are base and source in either order, in the ${colorScheme} theme`, async (t) => {
    const page = await openViewer(t, { colorScheme });
    const [base, source] = countGrows(t, ["main", "more-replicas"]);
    await dropFiles(page, [source, COUNT_GROWS, base, scratchFile(t, "team.toml", WAIVER)]);
    assert.equal(await nextOrigin(page), EDIT);
    assert.match(await page.locator(".folders").innerText(), /Base\s+main\s+Source\s+more-replicas/);
    await assertAccessible(page, "folders and a policy");
    await click(page, "Swap base and source");
    await verdict(page);
    assert.match(await page.locator(".folders").innerText(), /Base\s+more-replicas\s+Source\s+main/);
    await page.locator(".remark", { hasText: "the base asks for it too" }).waitFor();
    await click(page, "Remove the folders");
    await verdict(page);
    assert.equal(await page.locator(".folders").count(), 0);
  });
}

test("a folder beside a saved plan is its base, and does not outlast it", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, [COUNT_GROWS, countGrows(t, ["infra", "unused"])[0]]);
  assert.equal(await nextOrigin(page), EDIT);
  await dropFiles(page, [COUNT_GROWS]);
  assert.equal(await nextOrigin(page), "inferred");
});

test("a folder beside plan JSON is its source, and gives files and lines", async (t) => {
  const page = await openCase(t, "mixed-ebs");
  await verdict(page);
  await dropFiles(page, [scratchTree(t, "infra", { "main.tf": caseText("mixed-ebs", "before.tf") })]);
  await verdict(page);
  await page
    .locator(".location", { hasText: /main\.tf:\d+/ })
    .first()
    .waitFor();
});

test("folders wait for their plan, or open the one that lies in the root module", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, countGrows(t, ["before", "after"]));
  await page.getByRole("status").filter({ hasText: "Drop its plan next" }).waitFor();
  await dropFiles(page, [COUNT_GROWS]);
  assert.equal(await nextOrigin(page), EDIT);

  const other = await openViewer(t);
  const inside = { within: "envs/prod/", beside: { tfplan: readFileSync(COUNT_GROWS) } };
  await dropFiles(other, countGrows(t, ["b", "a"], inside).reverse());
  assert.equal(await nextOrigin(other), EDIT);
  assert.equal((await reportOf(other)).plans[0].source, "a/envs/prod/tfplan");
});

test("a folder that cannot be used gives its cause, and no verdict", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, [COUNT_GROWS, scratchTree(t, "repo", { "dev/main.tf": "", "prod/main.tf": "" })]);
  assert.match((await nextEvent(page, "error"))[0].message, /which root module/);
  await click(page, "Remove the folders");
  assert.equal(await nextOrigin(page), "inferred");
});
