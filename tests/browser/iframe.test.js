import assert from "node:assert/strict";
import { test } from "node:test";
import { caseText } from "../support/recorded.js";
import { VIEWER, openPage, startSite } from "./harness.js";

/** A page that frames the viewer from another origin, and keeps its messages in `window.messages`. */
async function frameViewer(t, query, options) {
  const viewerSite = await startSite(t);
  const headers = { "content-security-policy": `default-src 'self'; frame-src ${viewerSite.origin}` };
  const portal = await startSite(t, { pages: { "/index.html": "<iframe width=1200 height=700></iframe>" }, headers });
  const page = await openPage(t, portal.origin, options);
  await page.evaluate(
    (url) => {
      window.messages = [];
      window.addEventListener("message", ({ data }) => window.messages.push(data));
      document.querySelector("iframe").src = url;
    },
    `${viewerSite.origin}${VIEWER}?${query(portal.origin)}`,
  );
  const frame = page.frameLocator("iframe");
  await frame.locator("button.example").first().waitFor();
  const send = (message) =>
    page.evaluate(([data, to]) => frames[0].postMessage(data, to), [message, viewerSite.origin]);
  return { page, frame, send, viewerSite };
}

async function nextMessage(page, type) {
  const take = (type) => {
    const index = window.messages.findIndex((message) => message.type === type);
    return index >= 0 && window.messages.splice(index, 1)[0];
  };
  return (await (await page.waitForFunction(take, type)).jsonValue()).detail;
}

test("the named origin shakes hands, sends plans and hears events", async (t) => {
  const { page, frame, send } = await frameViewer(t, (portal) => `origin=${portal}`);
  await nextMessage(page, "planlens-ready");
  const entries = await page.evaluate(() => history.length);
  await send({ type: "planlens-hello" });
  await nextMessage(page, "planlens-ready");

  await send({ type: "planlens-open", plan: caseText("launch-config-in-use"), theme: "dark" });
  assert.equal((await nextMessage(page, "planlens-report")).verdict, "blocked");
  await frame.locator(".change-row", { hasText: "aws_launch_configuration" }).click();
  await page.waitForFunction(() => window.messages.at(-1).detail?.address === "aws_launch_configuration.agent");

  await send({ type: "planlens-open", policy: { fail_on: "never" } });
  assert.equal((await nextMessage(page, "planlens-report")).verdict, "pass");
  await send({ type: "planlens-open", plan: "" });
  assert.equal((await nextMessage(page, "planlens-error"))[0].code, "empty");
  await send({ type: "planlens-open", plan: "" });
  assert.equal((await nextMessage(page, "planlens-error"))[0].code, "empty");
  assert.equal(await page.evaluate(() => history.length), entries, "the frame added to its parent's history");
});

for (const query of ["", "origin=*", "origin=http://127.0.0.1:1"]) {
  test(`with "?${query}", another origin is neither heard nor told anything`, async (t) => {
    const { page, frame, send } = await frameViewer(t, () => query, { expectedErrors: /target origin/ });
    const viewer = frame.locator("planlens-viewer");
    await viewer.evaluate(() => window.addEventListener("message", () => (window.arrived = true)));
    await send({ type: "planlens-open", plan: caseText("mixed-ebs") });
    await page.frames()[1].waitForFunction(() => window.arrived);
    assert.equal(await viewer.evaluate((viewer) => viewer.plan), null);

    await frame.locator("button.example").first().click();
    await frame.locator(".headline").waitFor();
    assert.deepEqual(await page.evaluate(() => window.messages), []);
  });
}

test("an origin that hears the events cannot choose a src", async (t) => {
  const { frame, viewerSite } = await frameViewer(t, (portal) => `origin=${portal}&src=/cases/cascade/plan.json`);
  assert.equal(await frame.locator("planlens-viewer").getAttribute("src"), null);
  assert.ok(!viewerSite.requested.includes("/cases/cascade/plan.json"));
});
