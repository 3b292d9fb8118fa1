import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { casePath, nativeCheck } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { nextEvent, openCase, openPage, openViewer, otherRequests, scratchFile, showView } from "./harness.js";

async function tabTo(page, selector) {
  const focused = page.locator(`${selector}:focus`);
  for (let presses = 0; presses < 60 && (await focused.count()) === 0; presses++) await page.keyboard.press("Tab");
  assert.equal(await focused.count(), 1, `Tab never reaches ${selector}`);
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async (t) => {
    await assertAccessible(await openViewer(t, { colorScheme }), "the start page");
    await assertAccessible(await openCase(t, "no-changes", { colorScheme }), "a plan that passes");
    const page = await openCase(t, "cascade", { colorScheme });
    for (const [view, row] of [
      ["Why", ".change-row"],
      ["Order", ".finding-row"],
      ["Dependencies", "g.node"],
    ]) {
      await showView(page, view);
      await page.locator(row).first().click();
      await assertAccessible(page, view);
    }
  });

  test(`the static report is accessible in the ${colorScheme} theme, fits a phone and requests nothing`, async (t) => {
    for (const name of ["mixed-ebs", "awkward-text"]) {
      const url = pathToFileURL(scratchFile(t, "report.html", nativeCheck(casePath(name), "html").stdout)).href;
      const page = await openPage(t, url, { colorScheme, offline: true, viewport: { width: 400, height: 800 } });
      await page.locator("details").evaluateAll((all) => all.forEach((fold) => (fold.open = true)));
      assert.equal(await page.locator("script, img").count(), 0);
      assert.equal(await page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth), 0);
      await assertAccessible(page, name);
      assert.deepEqual(otherRequests(page), []);
    }
  });
}

test("a 480 px card reaches every pane, and never scrolls sideways", async (t) => {
  const page = await openCase(t, "mixed-ebs-module", { viewport: { width: 480, height: 640 } });
  for (const [pane, content] of [
    ["Findings", ".finding-row"],
    ["Graph", "g.node"],
    ["Details", ".details"],
  ]) {
    await page.getByRole("group", { name: "Pane" }).getByRole("button", { name: pane }).click();
    await page.locator(content).first().waitFor();
    assert.equal(await page.locator(".app").evaluate((app) => app.scrollWidth), 480, pane);
    await assertAccessible(page, pane);
  }
});

test("the keyboard alone opens an example, selects, changes view and steps through", async (t) => {
  const page = await openViewer(t);
  const press = (key) => page.keyboard.press(key);
  await tabTo(page, "button.example:last-child");
  await press("Enter");
  await page.locator(".headline").waitFor();
  await tabTo(page, ".finding-row");
  await press("Enter");
  assert.equal((await nextEvent(page, "select")).rule, "in-use-delete");

  await tabTo(page, "[role=tab]");
  await press("ArrowRight");
  await page.getByRole("tab", { name: "Order", selected: true }).waitFor();
  await press("n");
  const { step } = await nextEvent(page, "select");
  await press("p");
  assert.notEqual((await nextEvent(page, "select")).step, step);
  await press("n");
  assert.equal((await nextEvent(page, "select")).step, step);
  await press("Escape");
  assert.equal(await nextEvent(page, "select"), null);

  await press("/");
  assert.equal(await page.locator(".change-row").count(), 1);
  await page.keyboard.type("zzz");
  await page.locator(".change-row").waitFor({ state: "detached" });
});

test("arrow keys move the selection through the graph", async (t) => {
  const page = await openCase(t, "mixed-ebs");
  await page.locator("g.node").first().waitFor();
  await tabTo(page, "[role=application]");
  for (const key of ["ArrowLeft", "ArrowUp"]) await page.keyboard.press(key);
  await page.waitForFunction(() => window.heard.select.at(-1)?.address === "aws_instance.db");
  await page.locator("g.node.selected", { hasText: "aws_instance" }).waitFor();
});
