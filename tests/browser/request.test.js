// The verdict on show is that of what was last asked for, and of all of it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { COMMAND_WITH_VIEWER, casePath, caseText, nativeCheck } from "../support/recorded.js";
import { assertAccessible } from "./axe.js";
import { dropFiles } from "./drop.js";
import { assign, nextEvent, openPage, openPortal, openViewer, reportOf, scratchFile, scratchTree } from "./harness.js";

const PASSING = '<planlens-viewer src="/cases/no-changes/plan.json"></planlens-viewer>';
const SIGN_IN = "<!doctype html><title>Sign in</title><form><input name=user></form>";

/** Sets `src`, and returns the element's status and report in that same task. */
function setSrc(page, src) {
  const set = (viewer, src) => {
    viewer.setAttribute("src", src);
    return [viewer.status, viewer.report];
  };
  return page.locator("planlens-viewer").evaluate(set, src);
}

async function assertNoVerdict(page, status) {
  assert.equal(await page.locator("planlens-viewer").evaluate((viewer) => viewer.status), status);
  assert.equal(await reportOf(page), null);
  assert.equal(await page.locator(".stamp").count(), 0);
  assert.deepEqual(await page.evaluate(() => window.heard.report), []);
}

/** Makes the page's long timers wait for `window.passTime`. */
function holdLongTimers(page) {
  return page.evaluate(() => {
    const usual = window.setTimeout;
    window.setTimeout = (task, delay) => (delay >= 10_000 ? void (window.passTime = task) : usual(task, delay));
  });
}

test("after a pass, a src that fails leaves an error and no verdict", async (t) => {
  const handlers = {
    "/moved.json": (response) => response.writeHead(302, { location: "/login.html" }).end(),
    "/cut.json": (response) => response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy()),
  };
  const site = { handlers, pages: { "/login.html": SIGN_IN } };
  const page = await openPortal(t, PASSING, { site, expectedErrors: /Failed to load/ });
  for (const [src, cause] of [
    ["/gone.json", /404/],
    ["/login.html", /HTML/],
    ["/moved.json", /sign in/],
    ["/cut.json", /download failed/],
  ]) {
    assert.equal((await nextEvent(page, "report")).verdict, "pass");
    assert.deepEqual(await setSrc(page, src), ["loading", null]);
    assert.match((await nextEvent(page, "error"))[0].message, cause);
    await assertNoVerdict(page, "failed");
    await assign(page, { policy: { allow: [`data-loss:${src.slice(1)}`] } });
    assert.match((await nextEvent(page, "error"))[0].message, cause);
    await assertNoVerdict(page, "failed");
    await setSrc(page, "/cases/no-changes/plan.json");
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`a server that never answers gives loading, an error and another try, in the ${colorScheme} theme`, async (t) => {
    let isMended = false;
    const handlers = { "/silent.json": (response) => isMended && response.end(caseText("mixed-ebs")) };
    const page = await openPortal(t, PASSING, { site: { handlers }, colorScheme });
    await nextEvent(page, "report");
    await nextEvent(page, "loading");
    await holdLongTimers(page);
    await setSrc(page, "/silent.json");
    await nextEvent(page, "loading");
    await page.getByRole("progressbar", { name: "Downloading silent.json" }).waitFor();
    await assertNoVerdict(page, "loading");
    await assertAccessible(page, "loading");

    await page.evaluate(() => window.passTime());
    assert.match((await nextEvent(page, "error"))[0].message, /said nothing/);
    await assertNoVerdict(page, "failed");
    await assertAccessible(page, "failed");
    isMended = true;
    await page.getByRole("button", { name: "Try again" }).click();
    assert.equal((await nextEvent(page, "report")).verdict, "blocked");
  });
}

test("the latest request wins over a slower, earlier one", async (t) => {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  const page = await openPortal(t, "<planlens-viewer></planlens-viewer>", {
    site: { handlers: { "/slow.json": hold } },
  });
  await setSrc(page, "/slow.json");
  const abandoned = once(await held, "close");
  await setSrc(page, "/cases/no-changes/plan.json");
  await abandoned;
  assert.equal((await nextEvent(page, "report")).verdict, "pass");
  assert.deepEqual(await page.evaluate(() => window.heard.error), []);
});

async function assertNotPassed(page) {
  const { verdict, look } = await nextEvent(page, "report");
  assert.deepEqual([verdict, look], ["blocked", "blocked"]);
  assert.match(await page.locator(".stamp").innerText(), /^Blocked/);
  assert.match(await page.getByRole("alert").innerText(), /broken\.json/);
}

test("a good plan dropped with an unreadable one does not pass", async (t) => {
  const page = await openViewer(t);
  await dropFiles(page, [casePath("no-changes"), scratchFile(t, "broken.json", '{"format_version": "1.2", "res')]);
  await assertNotPassed(page);
  await assertAccessible(page, "a partial verdict");
});

test("nor does it in the HTML report", async (t) => {
  const plans = { "good.json": caseText("no-changes"), "broken.json": caseText("cascade").slice(0, 999) };
  const { stdout } = nativeCheck(scratchTree(t, "plans", plans), "html", COMMAND_WITH_VIEWER);
  await assertNotPassed(await openPage(t, pathToFileURL(scratchFile(t, "report.html", stdout)).href));
});

test("a policy and a plan that are set together give one event, for the new plan", async (t) => {
  const page = await openPortal(t, PASSING);
  await nextEvent(page, "report");
  const [plan, policy] = [caseText("mixed-ebs"), { fail_on: "never" }];
  await assign(page, { policy, plan });
  assert.equal((await nextEvent(page, "report")).plans[0].counts.replace, 2);
  await assign(page, { plan: "not a plan", policy: null });
  await nextEvent(page, "error");
  await assign(page, { policy });
  await nextEvent(page, "error");
  await assertNoVerdict(page, "failed");
});

test("the same plan is answered each time, and the selection stays", async (t) => {
  const page = await openPortal(t, "<planlens-viewer></planlens-viewer>");
  const plan = caseText("mixed-ebs");
  await assign(page, { plan });
  await assign(page, { plan });
  assert.deepEqual(await nextEvent(page, "report"), await nextEvent(page, "report"));
  await page.locator(".change-row").last().click();
  await assign(page, { plan });
  await nextEvent(page, "report");
  assert.match(await page.locator(".change-row.selected").innerText(), /aws_volume_attachment/);
});

test("a plan or a policy that was changed in place is read again", async (t) => {
  const page = await openPortal(t, "<planlens-viewer></planlens-viewer>");
  const viewer = page.locator("planlens-viewer");
  await assign(page, { plan: JSON.parse(caseText("no-changes")), policy: { fail_on: "error" } });
  assert.equal((await nextEvent(page, "report")).verdict, "pass");
  await viewer.evaluate((it, text) => void (it.plan = Object.assign(it.plan, JSON.parse(text))), caseText("mixed-ebs"));
  assert.equal((await nextEvent(page, "report")).verdict, "blocked");
  await viewer.evaluate((it) => void (it.policy = Object.assign(it.policy, { fail_on: "never" })));
  assert.equal((await nextEvent(page, "report")).verdict, "pass");
});

test("the same src is fetched and answered each time, whatever the cache may hold", async (t) => {
  const plans = [caseText("no-changes"), caseText("mixed-ebs")];
  const answer = (response) => response.writeHead(200, { "cache-control": "max-age=600" }).end(plans.shift());
  const site = { handlers: { "/latest.json": answer } };
  const page = await openPortal(t, '<planlens-viewer src="/latest.json"></planlens-viewer>', { site });
  assert.equal((await nextEvent(page, "report")).verdict, "pass");
  await setSrc(page, "/latest.json");
  assert.equal((await nextEvent(page, "report")).verdict, "blocked");
});

test("the same src is answered each time, even while its first download is under way", async (t) => {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  const answers = [hold, (response) => response.end(caseText("mixed-ebs"))];
  const site = { handlers: { "/slow.json": (response) => answers.shift()(response) } };
  const page = await openPortal(t, '<planlens-viewer src="/slow.json"></planlens-viewer>', { site });
  await held;
  await setSrc(page, "/slow.json");
  assert.deepEqual(await nextEvent(page, "report"), await nextEvent(page, "report"));
});

test("a host that sets its plan again on each new report comes to rest", async (t) => {
  const page = await openPortal(t, "<planlens-viewer></planlens-viewer>");
  const renders = await page.locator("planlens-viewer").evaluate(
    (viewer, plan) =>
      new Promise((rest) => {
        let [state, renders] = [undefined, 0];
        const render = () => Object.assign(viewer, { plan, policy: { allow: ["in-use-delete"] } }) && renders++;
        viewer.addEventListener("planlens-report", ({ detail }) => {
          if (detail === state || renders > 9) return rest(renders);
          state = detail;
          render();
        });
        render();
      }),
    caseText("launch-config-in-use"),
  );
  assert.equal(renders, 2);
});
