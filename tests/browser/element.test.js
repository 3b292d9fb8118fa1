import assert from "node:assert/strict";
import { test } from "node:test";
import { caseText } from "../support/recorded.js";
import { BROWSER } from "./browsers.js";
import { dropFiles } from "./drop.js";
import { VIEWER, assign, nextEvent, openPage, openPortal, scratchFile, startSite } from "./harness.js";
import { STRICT_POLICY } from "./server.js";

const EMPTY = "<planlens-viewer></planlens-viewer>";
const showing = (name) => `<planlens-viewer id="${name}" src="/cases/${name}/plan.json"></planlens-viewer>`;

test("the plan property takes text, parsed JSON, bytes and lists, and null clears it", async (t) => {
  const page = await openPortal(t, EMPTY);
  const text = caseText("mixed-ebs");
  for (const plan of [text, JSON.parse(text), new TextEncoder().encode(text), [text, text]]) {
    await assign(page, { plan });
    const replaced = (await nextEvent(page, "report")).plans.map(({ counts }) => counts.replace);
    assert.deepEqual(replaced, Array.isArray(plan) ? [2, 2] : [2]);
  }
  await assign(page, { plan: null });
  await page.locator(".headline").waitFor({ state: "detached" });
});

test("properties that were set before the script loaded take effect", async (t) => {
  const { origin } = await startSite(t, { pages: { "/index.html": EMPTY } });
  const page = await openPage(t, origin);
  await assign(page, { plan: caseText("launch-config-in-use"), policy: { fail_on: "never" } });
  await page.addScriptTag({ type: "module", url: `${VIEWER}planlens-viewer.js` });
  assert.equal((await nextEvent(page, "report")).verdict, "pass");
});

test("a wrong policy opens nothing until it is mended", async (t) => {
  const page = await openPortal(t, EMPTY);
  await assign(page, { plan: caseText("launch-config-in-use"), policy: "version = [" });
  assert.equal((await nextEvent(page, "error"))[0].code, "bad-policy");
  assert.equal(await page.locator(".headline").count(), 0);
  await assign(page, { policy: { allow: ["in-use-delete"] } });
  assert.equal((await nextEvent(page, "report")).verdict, "pass");
  await assign(page, { policy: null });
  assert.equal((await nextEvent(page, "report")).verdict, "blocked");
});

test("a src that is missing says so, without its query", async (t) => {
  const body = '<planlens-viewer src="/gone.json?token=abc123"></planlens-viewer>';
  const page = await openPortal(t, body, { expectedErrors: /404/ });
  const alert = await page.getByRole("alert").filter({ hasText: "404" }).innerText();
  assert.match(alert, /gone\.json/);
  assert.doesNotMatch(alert, /abc123/);
});

test("the theme attribute and the CSS variables change the colours", async (t) => {
  const page = await openPortal(t, showing("cascade"));
  const colour = () => page.locator(".headline").evaluate((headline) => getComputedStyle(headline).color);
  const light = await colour();
  await page.locator("#cascade").evaluate((viewer) => viewer.setAttribute("theme", "dark"));
  assert.notEqual(await colour(), light);
  await page.evaluate(() => document.body.style.setProperty("--planlens-text", "rgb(1, 2, 3)"));
  assert.equal(await colour(), "rgb(1, 2, 3)");
});

test("several elements keep their own plan and selection, and leave the URL alone", async (t) => {
  const page = await openPortal(t, showing("mixed-ebs") + showing("launch-config-in-use"));
  const [first, second] = [page.locator("#mixed-ebs"), page.locator("#launch-config-in-use")];
  const secondDetails = await second.locator(".details").innerText();
  await first.locator(".change-row", { hasText: "aws_volume_attachment" }).click();
  await page.waitForFunction(() => window.heard.select.at(-1)?.address.startsWith("aws_volume_attachment."));
  assert.equal(await second.locator(".details").innerText(), secondDetails);

  await page.evaluate(() => window.heard.report.splice(0));
  await dropFiles(page, [scratchFile(t, "dropped.json", caseText("no-changes"))], { x: 400, y: 100 });
  await nextEvent(page, "report");
  const sources = await page.locator("planlens-viewer").evaluateAll((all) => all.map((v) => v.report.plans[0].source));
  assert.deepEqual(sources, ["dropped.json", "plan.json"]);
  assert.equal(new URL(page.url()).hash, "");
});

test("moving an element keeps its state, and putting it back later reopens its plan", async (t) => {
  const page = await openPortal(t, `${showing("cascade")}<aside></aside>`);
  await nextEvent(page, "report");
  const headline = await page.locator(".headline").elementHandle();
  const viewer = await page.locator("#cascade").elementHandle();
  await viewer.evaluate((viewer) => document.querySelector("aside").append(viewer));
  assert.ok(await headline.isVisible());
  await viewer.evaluate((viewer) => viewer.remove());
  await viewer.evaluate((viewer) => document.body.append(viewer));
  assert.equal((await nextEvent(page, "report")).plans.length, 1);
});

const needsDevTools = { skip: BROWSER !== "chromium" && "only Chromium lets a test count live objects" };

test("removing an element frees its memory, and leaves the other working", needsDevTools, async (t) => {
  const page = await openPortal(t, showing("cascade") + showing("mixed-ebs"));
  await page.waitForFunction(() => window.heard.report.length === 2);
  const devtools = await page.context().newCDPSession(page);
  async function liveMemories() {
    await page.requestGC();
    const { result } = await devtools.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
    const query = { prototypeObjectId: result.objectId, objectGroup: "memories" };
    const { objects } = await devtools.send("Runtime.queryObjects", query);
    await devtools.send("Runtime.releaseObjectGroup", { objectGroup: "memories" });
    return objects.description;
  }
  await page.locator("#cascade .change-row").first().click();
  assert.equal(await liveMemories(), "Array(2)");
  await page.evaluate(() => (window.kept = document.getElementById("cascade")).remove());
  await page.locator("#mixed-ebs .change-row").first().click();
  await page.locator("#mixed-ebs .change-row.selected").waitFor();
  assert.equal(await liveMemories(), "Array(1)");
  assert.equal(page.workers().length, 0);
});

test("it analyses on the page where workers are forbidden", async (t) => {
  const site = { headers: { "content-security-policy": `${STRICT_POLICY}; worker-src 'none'` } };
  const page = await openPortal(t, showing("mixed-ebs"), { site, expectedErrors: /worker-src/ });
  assert.equal((await nextEvent(page, "report")).plans[0].counts.replace, 2);
});

test("it says what it needs where WebAssembly is forbidden", async (t) => {
  const site = { headers: { "content-security-policy": "default-src 'self'" } };
  const page = await openPortal(t, EMPTY, { site, expectedErrors: /WebAssembly/ });
  assert.match(await page.getByRole("alert").innerText(), /'wasm-unsafe-eval'/);
});

test("a standalone viewer leaves the keys and pastes in the host's fields alone", async (t) => {
  const fields = '<input id="line"><textarea id="area"></textarea><div id="rich" contenteditable>x</div>';
  const body = `${fields}<planlens-viewer standalone src="/cases/cascade/plan.json"></planlens-viewer>`;
  const page = await openPortal(t, body, { permissions: ["clipboard-read", "clipboard-write"] });
  await nextEvent(page, "report");
  await page.evaluate(() => navigator.clipboard.writeText("pasted"));
  for (const field of await page.locator("#line, #area, #rich").all()) {
    await field.focus();
    await page.keyboard.type("2np/3");
    await page.keyboard.press("ControlOrMeta+v");
    assert.match(await field.evaluate((field) => field.value ?? field.textContent), /2np\/3pasted/);
  }
  await page.getByRole("tab", { name: "Why", selected: true }).waitFor();
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press("2");
  await page.getByRole("tab", { name: "Order", selected: true }).waitFor();
});
