// A plan is reviewed from start to end: the list, the details, the banner and the keys.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { ROOT, caseText } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { nextEvent, openCase, openContents, showView } from "./harness.js";

const PHONE = { width: 390, height: 800 };

function planOf(changes, rest) {
  const resource_changes = changes.map(([address, change]) => {
    const [type, name] = address.split(/[.[]/);
    return { address, mode: "managed", type, name, change };
  });
  return JSON.stringify({ format_version: "1.2", terraform_version: "1.9.0", resource_changes, ...rest });
}

const update = (before, after) => ({ actions: ["update"], before, after });

/** Three updates that are alike, two that are not, and two outputs. */
const UPDATES = planOf(
  [
    ...["a", "b", "c"].map((name) => [
      `acme_queue.${name}`,
      update({ tags: { team: "red" } }, { tags: { team: "blue" } }),
    ]),
    ["acme_worker.mail", update({ memory: 256, region: "north" }, { memory: 512, region: "south" })],
    ["acme_worker.sync", update({ timeout: 30 }, { timeout: 90 })],
  ],
  {
    output_changes: {
      endpoint: update("https://shop.example.com/orders/v1", "https://shop.example.com/orders/v2"),
      token: { actions: ["create"], before: null, after: "CANARY-output", after_sensitive: true },
    },
  },
);

const shopPlan = (name) => readFileSync(path.join(ROOT, "tests/origins/shop", `${name}.tfplan`));
const details = (page) => page.getByRole("region", { name: "Details" });
const walker = (page, name) => details(page).getByRole("button", { name, exact: true });
const seeDetails = (page, hasText) => details(page).filter({ hasText }).waitFor();

/** Presses Next to the end, and gives the title of each page. */
async function walk(page, length) {
  const titles = [];
  for (let position = 1; position <= length; position++) {
    if ((await page.locator(".progress-count").innerText()) !== `${position} of ${length}`) {
      await walker(page, "Next").click();
    }
    await page.getByText(`${position} of ${length}`, { exact: true }).waitFor();
    titles.push(await details(page).getByRole("heading", { level: 2 }).innerText());
  }
  assert.equal(await walker(page, "Next").getAttribute("aria-disabled"), "true");
  return titles;
}

test("Next leads through a plan of updates to its end, and Previous leads back", async (t) => {
  const page = await openContents(t, UPDATES);
  assert.deepEqual(await walk(page, 5), [
    "3 resources change alike",
    "acme_worker.mail",
    "acme_worker.sync",
    "output.endpoint",
    "output.token",
  ]);
  await page.locator(".change-row", { hasText: "sync" }).click();
  await page.keyboard.press("k");
  await seeDetails(page, /acme_worker\.mail[^]*memory\s*256 → 512/);
  await page.keyboard.press("k");
  await seeDetails(page, /team\s*"red" → "blue"[^]*acme_queue\.a[^]*acme_queue\.c/);
  await page.locator(".alike .unfold").click();
  await page.locator(".members .change-row").nth(1).click();
  await page.keyboard.press("j");
  await seeDetails(page, "2 of 5");
});

test("a row says what changes, and an output has a diff that keeps its secret", async (t) => {
  const page = await openContents(t, UPDATES);
  assert.match(await page.locator(".change-row", { hasText: "sync" }).innerText(), /timeout 30 → 90/);
  await page.locator(".output-row", { hasText: "endpoint" }).click();
  assert.equal((await nextEvent(page, "select")).output, "endpoint");
  assert.deepEqual(await details(page).locator("mark").allInnerTexts(), ["v1", "v2"]);
  await page.locator(".output-row", { hasText: "token" }).click();
  await seeDetails(page, /A new output[^]*sensitive/);
  assert.doesNotMatch(await page.locator(".app").innerHTML(), /CANARY/);
});

test("search finds attributes and values, and Next keeps to what it finds", async (t) => {
  const page = await openContents(t, UPDATES);
  const search = page.getByRole("searchbox");
  await search.fill("SOUTH");
  await page.locator(".change-row", { hasText: 'region "north" → "south"' }).waitFor();
  assert.equal(await page.locator(".sidebar .row").count(), 1);
  await search.fill("orders/v2");
  await page.locator(".change-row").waitFor({ state: "detached" });
  assert.deepEqual(await walk(page, 1), ["output.endpoint"]);
  await search.fill("tags.team blue");
  await page.locator(".alike .unfold", { hasText: "×3" }).waitFor();
});

test("the steps of Order follow the filter, and start at the selection", async (t) => {
  const page = await openCase(t, "cascade");
  await showView(page, "Order");
  const press = async (name) => {
    await page.getByRole("button", { name }).click();
    return (await nextEvent(page, "select")).step;
  };
  await page.locator(".change-row", { hasText: "aws_vpc" }).click();
  await nextEvent(page, "select");
  assert.equal(await press("Next step"), "delete module.network.aws_vpc.this");
  await page.getByRole("searchbox").fill("aws_ssm_parameter");
  assert.equal(await press("Next step"), "update aws_ssm_parameter.hosts");
});

test("drift is listed with what was found and what the apply does about it", async (t) => {
  const page = await openCase(t, "shop-drift-reverted");
  await page.locator(".sidebar .drift-row", { hasText: "undone" }).click();
  assert.equal((await nextEvent(page, "select")).drift, true);
  await seeDetails(page, /memory_size\s*256 → 1024[^]*What the apply does[^]*memory_size\s*1024 → 256/);
});

test("a policy is compared by statement", async (t) => {
  const page = await openCase(t, "shop-policy-widened");
  const statement = details(page).locator(".statement");
  await statement.waitFor();
  assert.match(await statement.locator("> .entry.unchanged").innerText(), /Effect\s*"Allow"/);
  const words = (kind) => statement.locator(`.nested .${kind} .values`).allInnerTexts();
  assert.deepEqual(await words("removed"), ['"s3:PutObject"', '"s3:GetObject"']);
  assert.deepEqual(await words("added"), ['"s3:*"']);

  const reordered = await openCase(t, "shop-policy-reordered");
  await details(reordered).getByText("same permissions").waitFor();
});

test("an origin has a page with what it leads to, and a change leads back to it", async (t) => {
  const page = await openContents(t, shopPlan("backups-cut"));
  await page.locator(".sidebar .origin-row").click();
  const { origin } = await nextEvent(page, "select");
  await seeDetails(page, /inferred[^]*from 14 to 1[^]*Leads to 1 change[^]*backup_retention_period\s*14 → 1/);
  await details(page).locator(".diff > .row").click();
  await nextEvent(page, "select");
  await details(page).locator(".way", { hasText: "backup_retention_period" }).waitFor();
  await details(page).locator(".origin-row").click();
  assert.equal((await nextEvent(page, "select")).origin, origin);
});

test("a create has its values past 1,000 changes", async (t) => {
  const create = (n) => [`acme_disk.a[${n}]`, { actions: ["create"], after: { label: `disk-${n}-x` } }];
  const page = await openContents(t, planOf(Array.from({ length: 1001 }, (_, n) => create(n))));
  await page.getByRole("searchbox").fill("disk-1000-x");
  await page.locator(".change-row", { hasText: "a[1000]" }).click();
  await details(page).locator(".entry.added", { hasText: '"disk-1000-x"' }).waitFor();
});

test("the banner has three looks, and counts what keeps the tick away", async (t) => {
  const colours = new Set();
  for (const [name, look, stamp] of [
    ["no-changes", "clean", /^Clean$/],
    ["shop-backups-cut", "warnings", /^Passes with 1 warning$/],
    ["launch-config-in-use", "blocked", /^Blocked by 1 error$/],
  ]) {
    const shown = (await openCase(t, name)).locator(`.verdict.${look} .stamp`);
    assert.match(await shown.innerText(), stamp);
    colours.add(await shown.evaluate((it) => getComputedStyle(it).backgroundColor));
  }
  assert.equal(colours.size, 3);
});

test("a mention of another finding is a link to it", async (t) => {
  const page = await openCase(t, "mixed-ebs-module");
  await page.locator(".sidebar .finding-row", { hasText: "data-loss" }).click();
  await nextEvent(page, "select");
  await details(page).getByRole("button", { name: "dual-ownership finding" }).click();
  assert.equal((await nextEvent(page, "select")).rule, "dual-ownership");
});

test("the fix is one key from its finding, and the arrows lead to the details and back", async (t) => {
  const page = await openCase(t, "shop-backups-cut", { permissions: ["clipboard-read", "clipboard-write"] });
  const row = page.locator(".sidebar .finding-row");
  for (const keys of [["Tab", "Enter"], ["c"]]) {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await row.focus();
    for (const key of keys) await page.keyboard.press(key);
    await page.locator(".copy:focus", { hasText: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "backup_days = 14");
  }
  await row.press("ArrowRight");
  await details(page).locator(".scroller:focus").waitFor();
  await page.keyboard.press("ArrowLeft");
  await page.locator(".finding-row:focus").waitFor();
});

for (const [colorScheme, viewport] of [
  ["light", { width: 1280, height: 800 }],
  ["dark", PHONE],
]) {
  test(`every page of a review is accessible in the ${colorScheme} theme, at ${viewport.width} px`, async (t) => {
    for (const plan of [UPDATES, caseText("shop-drift-reverted"), caseText("shop-policy-widened")]) {
      const page = await openContents(t, plan, { colorScheme, viewport });
      await assertAccessible(page, "the list");
      const rows = page.locator(".sidebar .row:not(.module-row)");
      for (const row of await rows.all()) {
        await row.dispatchEvent("click");
        await details(page).waitFor();
        await assertAccessible(page, await row.textContent());
        assert.equal(
          await details(page)
            .locator(".scroller")
            .evaluate((it) => it.scrollWidth - it.clientWidth),
          0,
        );
      }
    }
  });
}
