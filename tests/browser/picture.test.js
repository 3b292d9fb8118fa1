// The centre pane on plans of real size: whole, readable, and easy to move about in.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { doubleClick } from "./browsers.js";
import { nextEvent, openCase, openPage, showView, startSite, VIEWER } from "./harness.js";

const LAPTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 844 };

/** Opens the graph of a plan that the site serves at `src`. */
async function openGraph(t, src, { site, viewport = LAPTOP, ...options } = {}) {
  const { origin } = await startSite(t, { ...site, folders: { "/shop/": path.join(ROOT, "tests/origins/shop") } });
  const page = await openPage(t, `${origin}${VIEWER}?src=${src}`, { viewport, ...options });
  if (viewport === PHONE)
    await page.getByRole("group", { name: "Pane" }).getByRole("button", { name: "Graph" }).click();
  await page.locator("g.node").first().waitFor();
  return page;
}

/** One edited variable replaces 28 resources and updates 11. */
const openRenaming = (t, options) => openGraph(t, "/shop/env-renamed.tfplan", options);

/** Opens a plan that creates resources of these names. */
function openCreating(t, names) {
  const change = { actions: ["create"], before: null, after: {}, after_unknown: {} };
  const type = "aws_route53_record";
  const resource_changes = names.map((name) => ({ address: `${type}.${name}`, mode: "managed", type, name, change }));
  const plan = JSON.stringify({ format_version: "1.2", terraform_version: "1.15.5", resource_changes });
  return openGraph(t, "/plan.json", { site: { pages: { "/plan.json": plan } } });
}

/** The scale, and each card as it is on screen. */
function pictureOf(page) {
  return page.locator(".canvas").evaluate((canvas) => {
    const pane = canvas.getBoundingClientRect();
    const cards = [...canvas.querySelectorAll("g.node")].map((node) => {
      const { left, top, right, bottom } = node.querySelector(".box").getBoundingClientRect();
      return {
        title: node.querySelector(".name").textContent,
        hint: node.querySelector("title").textContent,
        classes: [...node.classList],
        count: Number(node.querySelector(".count .word")?.textContent.replace(/\D/g, "") ?? 1),
        inSight: left >= pane.left && right <= pane.right && top >= pane.top && bottom <= pane.bottom,
        box: { left, top, right, bottom },
      };
    });
    return { scale: canvas.querySelector("svg > g").getScreenCTM().a, cards };
  });
}

const total = (cards) => cards.reduce((sum, { count }) => sum + count, 0);
const planOf = (page) => page.locator("planlens-viewer").evaluate((viewer) => viewer.report.plans[0]);

/** The middle of the rectangle around some cards. */
function middleOf(cards) {
  const between = (low, high) =>
    (Math.min(...cards.map(({ box }) => box[low])) + Math.max(...cards.map(({ box }) => box[high]))) / 2;
  return { x: between("left", "right"), y: between("top", "bottom") };
}

for (const [screen, viewport, colorScheme, titlePixels] of [
  ["a laptop", LAPTOP, "light", 10],
  ["a phone", PHONE, "dark", 9],
]) {
  test(`on ${screen} every view opens whole and readable, with the worst finding in sight`, async (t) => {
    const page = await openRenaming(t, { viewport, colorScheme });
    const { changes, steps, findings, dependencies } = await planOf(page);
    const resources = new Set([...changes.map((it) => it.address), ...dependencies.flatMap((it) => [it.from, it.to])]);
    const sizes = {
      Why: changes.length,
      Order: steps.filter(({ op }) => op !== "join").length,
      Dependencies: resources.size,
    };
    for (const [view, size] of Object.entries(sizes)) {
      await showView(page, view);
      await page.getByRole("tabpanel", { name: view }).locator("g.node").first().waitFor();
      const { scale, cards } = await pictureOf(page);
      assert.ok(scale * 12.5 >= titlePixels - 0.1, `${view} opens at ${scale}`);
      assert.equal(total(cards.filter((card) => card.inSight && !card.classes.includes("origin"))), size, view);
      assert.ok(
        cards.some((card) => card.hint === findings[0].address && card.classes.includes("selected")),
        view,
      );
      assert.equal(await page.locator(".minimap").count(), 0);
      await assertAccessible(page, view);
    }
  });
}

test("Why starts from the origin, which can be selected", async (t) => {
  const page = await openRenaming(t);
  const origin = page.locator("g.node.origin");
  assert.match(await origin.textContent(), /variables\.tf:1.*var\.env.*"production"/);
  await origin.click();
  assert.equal((await nextEvent(page, "select")).origin, "var.env");
  await page.locator("g.node.origin.selected").waitFor();
  assert.equal(await page.locator("g.node.faded").count(), 0);
});

test("the same edit to many resources is one card, and unfolding it keeps the place and the zoom", async (t) => {
  const page = await openGraph(t, "/shop/tag-added.tfplan");
  await page.getByRole("button", { name: "Zoom out" }).click({ clickCount: 3 });
  const updates = ({ cards }) => cards.filter((card) => card.classes.includes("update"));
  const before = await pictureOf(page);
  assert.deepEqual(
    updates(before).map(({ title }) => title),
    ["34 updates"],
  );

  await page.locator("[data-unfold]").click();
  await page.getByRole("button", { name: "Reset folds" }).waitFor();
  const after = await pictureOf(page);
  assert.ok(updates(after).length > 1);
  assert.deepEqual([total(updates(after)), after.scale], [34, before.scale]);
  const [from, to] = [before, after].map((picture) => middleOf(updates(picture)));
  assert.ok(Math.hypot(to.x - from.x, to.y - from.y) < 2);

  await page.getByRole("button", { name: "Reset folds" }).click();
  await page.locator("g.node", { hasText: "34 updates" }).waitFor();
});

test("a double click and Enter unfold too", async (t) => {
  const page = await openGraph(t, "/shop/tag-added.tfplan");
  const reset = page.getByRole("button", { name: "Reset folds" });
  await doubleClick(page.locator("g.node.update"));
  await reset.click();
  await page.locator("g.node.update").click();
  await page.keyboard.press("Enter");
  await reset.waitFor();
  assert.ok((await page.locator("g.node.update").count()) > 1);
});

test("a change that is picked in the list comes out of its bundle", async (t) => {
  const page = await openRenaming(t);
  const address = "aws_iam_role.workers";
  const isDrawn = async () => (await pictureOf(page)).cards.some((it) => it.hint === address && it.inSight);
  assert.equal(await isDrawn(), false);
  await page.locator(".change-row", { hasText: address }).click();
  await page.locator("g.node.selected", { hasText: address }).waitFor();
  assert.equal(await isDrawn(), true);
});

test("a minimap shows once the drawing is larger than the screen, and a press on it moves there", async (t) => {
  const page = await openRenaming(t);
  await page.getByRole("button", { name: "Unfold all" }).click();
  const { width, height } = await page.locator(".minimap").boundingBox();
  const inSightAt = async (y) => {
    await page.locator(".minimap").click({ position: { x: width / 2, y } });
    return (await pictureOf(page)).cards.filter((card) => card.inSight).map((card) => card.hint);
  };
  const [top, bottom] = [await inSightAt(8), await inSightAt(height - 8)];
  assert.ok(top.length > 0 && bottom.length > 0 && !top.some((hint) => bottom.includes(hint)));
  await assertAccessible(page, "the minimap");
  await page.getByRole("button", { name: "Fit" }).click();
  await page.locator(".minimap").waitFor({ state: "detached" });
  assert.equal((await pictureOf(page)).cards.filter((card) => card.inSight).length, 40);
});

test("Order shows the span of an outage, and its rail selects it", async (t) => {
  const page = await openCase(t, "shop-service-deleted-first");
  await showView(page, "Order");
  await page.locator(".outage.selected", { hasText: "aws_ecs_service.web is down" }).click();
  assert.equal((await nextEvent(page, "select")).rule, "outage");
  assert.deepEqual(await page.locator("g.node .tag").allTextContents(), ["goes down", "back up"]);
  assert.equal(await page.locator(".band.down").count(), 2);
  assert.match(await page.locator(".stepper").innerText(), /Down from step 1 to step 2/);
  await assertAccessible(page, "an outage");
});

test("long labels keep the part that tells them apart", async (t) => {
  const sides = ["east", "west", "north"];
  const page = await openCreating(
    t,
    sides.map((side) => `customer_portal_public_${side}_primary_failover_alias_of_the_zone`),
  );
  const { cards } = await pictureOf(page);
  for (const kind of ["origin", "create"]) {
    const titles = cards.filter(({ classes }) => classes.includes(kind)).map(({ title }) => title);
    assert.ok(titles.every((title) => title.includes("…")));
    assert.deepEqual(titles.map((title) => sides.find((side) => title.includes(side))).sort(), sides.toSorted());
  }
});

test("thousands of resources open whole", async (t) => {
  const page = await openCreating(
    t,
    Array.from({ length: 3000 }, (_, n) => `host${n}`),
  );
  const { scale, cards } = await pictureOf(page);
  assert.ok(scale >= 0.8);
  assert.equal(total(cards.filter((card) => card.inSight && card.classes.includes("create"))), 3000);
});
