import assert from "node:assert/strict";
import { test } from "node:test";
import { download } from "./browsers.js";
import { nextEvent, openCase, showView } from "./harness.js";

const planOf = (page) => page.locator("planlens-viewer").evaluate((viewer) => viewer.report.plans[0]);
const cameraOf = (page) => page.locator("svg.graph > g").getAttribute("transform");

async function nodeBoxes(page) {
  await page.locator("g.node").first().waitFor();
  return page.locator("g.node > rect.box").evaluateAll((all) => all.map((n) => n.getBoundingClientRect().toJSON()));
}

for (const name of ["cascade", "mixed-ebs-module", "launch-config-in-use", "awkward-text"]) {
  test(`no nodes overlap in any view of ${name}`, async (t) => {
    const page = await openCase(t, name);
    for (const view of ["Why", "Order", "Dependencies"]) {
      await showView(page, view);
      await page.getByRole("tabpanel", { name: view }).waitFor();
      const boxes = await nodeBoxes(page);
      assert.ok(boxes.length > 0, view);
      const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      assert.ok(!boxes.some((a) => boxes.some((b) => overlap(a, b))), view);
    }
  });
}

test("Why names the forcing attribute on the cascade's edge", async (t) => {
  const page = await openCase(t, "mixed-ebs");
  await page.locator("svg.graph .attribute.forces", { hasText: "instance_id" }).first().waitFor();
});

test("Order has a replacement as two steps, and marks the one that fails", async (t) => {
  const page = await openCase(t, "launch-config-in-use");
  await showView(page, "Order");
  const failing = page.locator("g.node.failing");
  assert.match(await failing.textContent(), /aws_launch_configuration/);
  assert.equal(await page.locator("g.node", { hasText: "aws_launch_configuration" }).count(), 2);
  await failing.click();
  assert.match((await nextEvent(page, "select")).step, /^delete aws_launch_configuration/);
  assert.match(await page.locator(".stepper").innerText(), /step 1 of 2[^]*\b1 never run/);
});

test("a step that fails too is not done regardless, and nor is what waits for it", async (t) => {
  const page = await openCase(t, "cascade");
  const failed = 'delete module.app["a"].aws_volume_attachment.data';
  // A row has the module under the step.
  const [other, waiting] = ["aws_volume_attachment.data", "aws_instance.this"].map(
    (it) => `delete ${it}module.app["b"]`,
  );
  await page.evaluate((step) => (location.hash = new URLSearchParams({ view: "order", step })), failed);
  await page.locator(".stepper", { hasText: "1 fails too" }).waitFor();
  const group = async (hasText) => (await page.locator(".split .disclosure", { hasText }).allTextContents()).join();
  await page.locator(".split .more").evaluateAll((all) => all.forEach((more) => more.click()));
  await page.locator(".split .disclosure", { hasText: "never run" }).filter({ hasText: waiting }).waitFor();
  assert.ok((await group("fails too")).includes(other));
  const regardless = await group("done regardless");
  assert.ok(!regardless.includes(other) && !regardless.includes(waiting), regardless);
});

test("a row, a node and a finding each select everywhere", async (t) => {
  const page = await openCase(t, "mixed-ebs");
  async function assertSelected(address) {
    assert.equal((await nextEvent(page, "select")).address, address);
    for (const part of [".change-row.selected", "g.node.selected", ".details"]) {
      await page.locator(part, { hasText: address.split(".")[0] }).waitFor();
    }
  }
  const { changes, findings } = await planOf(page);
  const [instance, attachment] = changes.map(({ address }) => address);
  await page.locator(".change-row", { hasText: attachment }).click();
  await assertSelected(attachment);
  await page.locator("g.node.replace", { hasText: "aws_instance" }).click();
  await assertSelected(instance);
  await page.locator(".finding-row").first().click();
  await assertSelected(findings[0].address);
});

test("the URL fragment brings back the view and the selection", async (t) => {
  const page = await openCase(t, "mixed-ebs");
  await showView(page, "Dependencies");
  await page.locator(".change-row", { hasText: "aws_volume_attachment" }).click();
  await page.waitForURL(/#.*aws_volume_attachment/);
  await page.reload();
  await page.getByRole("tab", { name: "Dependencies", selected: true }).waitFor();
  await page.locator(".change-row.selected", { hasText: "aws_volume_attachment" }).waitFor();
});

test("the graph pans, zooms and fits", async (t) => {
  const page = await openCase(t, "cascade");
  await page.getByRole("button", { name: "Fit" }).click();
  const [fitted, [node]] = [await cameraOf(page), await nodeBoxes(page)];
  await page.mouse.move(node.x + 5, node.y + 5);
  await page.mouse.down();
  await page.mouse.move(node.x + 45, node.y + 5, { steps: 4 });
  await page.mouse.up();
  await page.getByRole("button", { name: "Zoom in" }).hover();
  assert.ok((await nodeBoxes(page))[0].x > node.x + 20);
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await nodeBoxes(page))[0].width > node.width);
  await page.getByRole("button", { name: "Fit" }).click();
  assert.equal(await cameraOf(page), fitted);
});

test("a fix is copied to the clipboard", async (t) => {
  const page = await openCase(t, "launch-config-in-use", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator(".finding-row").first().click();
  await page.locator(".details").getByRole("button", { name: "Copy" }).first().click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /name_prefix[^]*create_before_destroy/);
});

test("the exports are Markdown and a well-formed SVG, in which markup stays text", async (t) => {
  const page = await openCase(t, "awkward-text");
  assert.match(await download(page.getByRole("button", { name: "Export as Markdown" }), "planlens.md"), /replace/i);
  const svg = await download(page.getByRole("button", { name: "Export as SVG" }), "planlens-why.svg");
  // The file has a stylesheet of its own, which the viewer's page would refuse.
  const blank = await page.context().newPage();
  const parsed = await blank.evaluate((svg) => {
    const { documentElement } = new DOMParser().parseFromString(svg, "image/svg+xml");
    const foreign = documentElement.querySelectorAll("parsererror, img, script").length;
    return {
      root: documentElement.tagName,
      foreign,
      hasResource: documentElement.textContent.includes("terraform_data"),
    };
  }, svg);
  assert.deepEqual(parsed, { root: "svg", foreign: 0, hasResource: true });
});
