import assert from "node:assert/strict";
import { test } from "node:test";
import { casePath, caseText, nativeCheck } from "../support/recorded.js";
import { dropFiles } from "./drop.js";
import { nextEvent, openCase, openViewer, scratchFile, scratchFolder } from "./harness.js";

const WAIVER = 'version = 1\n[[waiver]]\nrule = "in-use-delete"\nreason = "The group is drained first."\n';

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

test("what cannot be read shows its cause and keeps the open plan", async (t) => {
  const page = await openCase(t, "cascade");
  const before = await headline(page);
  const cutOff = scratchFile(t, "cut.json", caseText("cascade").slice(0, 999));
  for (const [file, code] of [
    [cutOff, "malformed"],
    [casePath("cascade", "before.tf"), "not-a-plan"],
    [scratchFolder(t), "unreadable"],
  ]) {
    await dropFiles(page, [file]);
    const [error] = await nextEvent(page, "error");
    assert.equal(error.code, code);
    await page.getByRole("alert").filter({ hasText: error.source }).waitFor();
    assert.equal(await headline(page), before);
  }
});

test("a saved report opens as it was written", async (t) => {
  const saved = nativeCheck(casePath("cascade")).stdout;
  const page = await openViewer(t);
  await dropFiles(page, [scratchFile(t, "report.json", saved)]);
  await nextEvent(page, "report");
  assert.deepEqual(await page.locator("planlens-viewer").evaluate((viewer) => viewer.report), JSON.parse(saved));
});

test("a dropped policy judges the open plan again, and a wrong one changes nothing", async (t) => {
  const page = await openCase(t, "launch-config-in-use");
  assert.equal((await nextEvent(page, "report")).verdict, "blocked");
  await dropFiles(page, [scratchFile(t, "planlens.toml", WAIVER)]);
  assert.equal((await nextEvent(page, "report")).verdict, "pass");

  await dropFiles(page, [scratchFile(t, "wrong.toml", WAIVER.replace("in-use-delete", "in-use-delte"))]);
  const [error] = await nextEvent(page, "error");
  assert.deepEqual([error.source, error.code], ["wrong.toml", "bad-policy"]);
  await dropFiles(page, [casePath("launch-config-in-use")]);
  assert.equal((await nextEvent(page, "report")).verdict, "pass");
});
