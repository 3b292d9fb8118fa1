import assert from "node:assert/strict";
import { test } from "node:test";
import { casePath, caseText, nativeCheck } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { dropFiles } from "./drop.js";
import { nextEvent, openCase, openViewer, scratchFile, scratchFolder, scratchTree } from "./harness.js";

const headline = (page) => page.locator(".headline").innerText();

test("the start page says how to make a plan, and that it stays in the browser", async (t) => {
  const page = await openViewer(t);
  const text = await page.getByRole("main").innerText();
  assert.match(text, /terraform plan -out/);
  assert.match(text, /terraform show -json/);
  assert.match(text, /browser/);
});

test("each of the five examples opens with a finding", async (t) => {
  for (let n = 0; n < 5; n++) {
    const page = await openViewer(t);
    await page.locator("button.example").nth(n).click();
    assert.equal((await nextEvent(page, "report")).verdict, "blocked");
    await page.locator(".finding-row").first().waitFor();
    await page.close();
  }
});

test("a dropped plan shows the instance as the cause, with its forcing block marked", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, [casePath("mixed-ebs")], { x: 5, y: 5 });
  const { plans } = await nextEvent(page, "report");
  assert.equal(await headline(page), plans[0].headline);
  await page.locator("g.node", { hasText: "aws_instance" }).filter({ hasText: "ebs_block_device" }).click();
  await page.locator(".diff .forces", { hasText: "ebs_block_device" }).first().waitFor();
});

test("a saved plan opens from the file picker", async (t) => {
  const page = await openViewer(t);
  await page.locator("input[type=file]").first().setInputFiles(casePath("cascade", "tfplan"));
  await nextEvent(page, "report");
  assert.equal(await page.locator("planlens-viewer").evaluate((viewer) => viewer.report.plans[0].input), "saved");
});

test("console text opens from the clipboard", async (t) => {
  const page = await openViewer(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.evaluate((text) => navigator.clipboard.writeText(text), caseText("mixed-ebs", "plan.txt"));
  await page.keyboard.press("ControlOrMeta+v");
  const [plan] = (await nextEvent(page, "report")).plans;
  assert.deepEqual([plan.source, plan.counts.replace], ["pasted text", 2]);
});

test("several files get one verdict and a switcher, even if they share a name", async (t) => {
  const page = await openViewer(t);
  const files = [casePath("launch-config-in-use"), casePath("no-changes")];
  await page.locator("input[type=file]").first().setInputFiles(files);
  const { verdict, plans } = await nextEvent(page, "report");
  assert.deepEqual([verdict, ...plans.map((plan) => plan.verdict)], ["blocked", "blocked", "pass"]);
  assert.equal(await headline(page), plans[0].headline);
  await page.getByRole("button", { name: "plan.json (2)" }).click();
  await page.locator(".headline", { hasText: plans[1].headline }).waitFor();
});

test("what cannot be read shows its cause in place of the open plan", async (t) => {
  const page = await openCase(t, "cascade");
  const cutOff = scratchFile(t, "cut.json", caseText("cascade").slice(0, 999));
  const noPlans = scratchFile(t, "none.json", '{"format_version": "1.0", "verdict": "pass", "plans": []}');
  for (const [file, code] of [
    [cutOff, "malformed"],
    [casePath("cascade", "before.tf"), "not-a-plan"],
    [scratchFolder(t), "unreadable"],
    [noPlans, "empty"],
  ]) {
    await dropFiles(page, [file]);
    const [error] = await nextEvent(page, "error");
    assert.equal(error.code, code);
    await page.getByRole("alert").filter({ hasText: error.source }).waitFor();
    assert.equal(await page.locator(".stamp").count(), 0);
  }
});

test("a saved report opens as it was written", async (t) => {
  const saved = nativeCheck(casePath("cascade")).stdout;
  const page = await openViewer(t);
  await dropFiles(page, [scratchFile(t, "report.json", saved)]);
  await nextEvent(page, "report");
  assert.deepEqual(await page.locator("planlens-viewer").evaluate((viewer) => viewer.report), JSON.parse(saved));
});

test("a folder without configuration opens as its plans", async (t) => {
  const page = await openViewer(t);
  const plans = { "db/plan.json": caseText("mixed-ebs"), "web/plan.json": caseText("no-changes"), ".DS_Store": "x" };
  await dropFiles(page, [scratchTree(t, "out", plans)]);
  const sources = (await nextEvent(page, "report")).plans.map(({ source }) => source);
  assert.deepEqual(sources, ["out/db/plan.json", "out/web/plan.json"]);
});

test("another plan of the same name starts with no search, filter or selection", async (t) => {
  const page = await openCase(t, "cascade");
  await nextEvent(page, "report");
  await page.locator(".change-row").first().click();
  await nextEvent(page, "select");
  await page.locator(".count", { hasText: "replace" }).click();
  await page.getByRole("searchbox").fill("aws_subnet");
  await dropFiles(page, [casePath("mixed-ebs")]);
  await nextEvent(page, "report");
  assert.equal(await page.evaluate(() => window.heard.select.at(-1)), null);
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
  assert.equal(await page.locator(".count[aria-pressed=true]").count(), 0);
});

for (const count of [4, 6]) {
  test(`on a phone, the names of ${count} plans can be read`, async (t) => {
    const page = await openViewer(t, { viewport: { width: 390, height: 800 } });
    const names = ["production", "staging", "sandbox", "shared-network", "audit", "billing"].slice(0, count);
    const files = names.map((name) => scratchFile(t, `${name}.json`, caseText("mixed-ebs")));
    await dropFiles(page, files);
    await page.locator(".headline").waitFor();
    const areWhole = (all) =>
      all.map(
        (it) => it.clientWidth > 50 && it.scrollWidth <= it.clientWidth && it.getBoundingClientRect().right <= 390,
      );
    const labels = await page.locator(".plans .source, .plans select").evaluateAll(areWhole);
    assert.deepEqual(labels, Array(count > 4 ? 1 : count).fill(true));
    await assertAccessible(page, "several plans on a phone");
  });
}
