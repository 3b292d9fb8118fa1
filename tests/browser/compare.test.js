// One open plan held against another.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { COMMAND, ROOT, casePath, nativeCheck } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { dropFiles } from "./drop.js";
import { goInHistory, nextEvent, openViewer, scratchFile, showView } from "./harness.js";

const recorded = (name) => path.join(ROOT, "tests/compare", name, "plan.json");
const named = (t, name) => scratchFile(t, `${name}.json`, readFileSync(recorded(name)));

/** Opens the current plan, then picks the reviewed one. Both files are called plan.json. */
async function openPair(t, reviewed, current, options) {
  const page = await openViewer(t, options);
  await dropFiles(page, [recorded(current)]);
  await nextEvent(page, "report");
  await page.getByLabel("Compare").setInputFiles(recorded(reviewed));
  await page.locator(".comparing").waitFor();
  return page;
}

/** The command's comparison of the two reports, which are all that the viewer holds. */
function commandSays(t, ...names) {
  const reports = names.map((name) => scratchFile(t, "report.json", nativeCheck(recorded(name)).stdout));
  const args = ["compare", "--format", "json", ...reports];
  return JSON.parse(spawnSync(COMMAND, args, { encoding: "utf8" }).stdout).plans[0];
}

test("the list, the details and every view mark what the command finds different", async (t) => {
  const page = await openPair(t, "reviewed", "second-push");
  const { changes, findings } = commandSays(t, "reviewed", "second-push");
  assert.match(await page.locator(".comparing").innerText(), /Against plan\.json \(2\): The plan does more/);
  const details = await page.locator(".details").innerText();
  for (const { address, attributes = [] } of changes) {
    assert.ok(details.includes(address), address);
    attributes.forEach(({ path }) => assert.ok(details.includes(path), path));
  }
  assert.ok(findings.length > 0);
  assert.equal(await page.locator(".sidebar .finding-row .compared.new").count(), findings.length);
  await assertAccessible(page);
  for (const view of ["Why", "Order", "Dependencies"]) {
    await showView(page, view);
    await page.locator(".pill.compared.different").first().waitFor();
  }
  await page.locator(".change-row:has(.compared.different)").first().click();
  await page.getByRole("heading", { name: "Against the other plan" }).waitFor();
});

test("what is gone is listed and drawn, and the switch leaves only the differences", async (t) => {
  const page = await openPair(t, "reviewed", "partly-applied");
  const gone = commandSays(t, "reviewed", "partly-applied").changes.filter(({ status }) => status === "gone");
  assert.ok(gone.length > 0);
  await page.locator(".pill.compared.gone").first().waitFor();
  assert.match(await page.locator(".own-look").innerText(), /clean[^]*the verdict is for all 2 plans/);
  const listed = await page.locator(".sidebar .difference-row").allInnerTexts();
  for (const { address } of gone.filter((it) => !it.address.startsWith("output."))) {
    assert.ok(
      listed.some((row) => row.includes(address)),
      address,
    );
  }
  await page.getByRole("button", { name: "Swap the two plans" }).click();
  await page.locator(".change-row:has(.compared.new)").first().waitFor();
  await page.getByRole("switch", { name: "Only differences" }).click();
  await page.locator(".change-row:not(:has(.compared))").first().waitFor({ state: "detached" });
});

test("a secret leaves the outcome unsure, since the viewer holds only masked reports", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, [casePath("secret-forces-replace")]);
  await page.getByLabel("Compare").setInputFiles(casePath("secret-forces-replace"));
  await page.locator(".comparing.warnings").waitFor();
  assert.doesNotMatch(await page.locator(".app").innerHTML(), /CANARY/);
});

test("any open plan can be chosen, by shape too, and Back returns to a comparison", async (t) => {
  const page = await openViewer(t, { viewport: { width: 390, height: 844 } });
  await dropFiles(
    page,
    ["reviewed", "planned-again", "drifted"].map((name) => named(t, name)),
  );
  await page.getByRole("button", { name: /^drifted\.json/ }).click();
  await page.getByLabel("Compare with").selectOption("reviewed.json");
  const says = (text) => page.locator(".comparing").filter({ hasText: text }).waitFor();
  await says("does more or something else");
  await page.getByRole("switch", { name: "Shape" }).click();
  await says("In addresses and actions, the plan is the same");
  await assertAccessible(page);
  await page.getByRole("button", { name: "Stop comparing" }).click();
  await page.locator(".comparing").waitFor({ state: "detached" });
  await goInHistory(page);
  await says("In addresses and actions");
});
