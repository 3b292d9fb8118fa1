// The API, the types and the viewer of the packed npm package, as a project that installs it sees them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../browser/browsers.js";
import { serve } from "../browser/server.js";
import { ROOT, blocksStack, casePath } from "../support/recorded.js";
import { BLOCKED_PLAN, KEEP_LEDGER, PASSING_PLAN, folderWith, npmProject, readText, run } from "./harness.js";
import { waiver, writeFiles } from "./harness.js";

const project = npmProject({ "api.js": 'export * from "planlens";' });
const { check, compare, render, renderComparison, PlanlensError } = await import(
  pathToFileURL(path.join(project, "api.js"))
);
const tool = (name) => path.join(ROOT, "node_modules/.bin", name);

function native(format) {
  return run(1, ["planlens", "check", "--name=plan", "--format", format], { cwd: folderWith(), input: BLOCKED_PLAN })
    .stdout;
}

test("check gives the command's report for text, bytes, a Blob and parsed JSON", async () => {
  const insideLargerBuffer = Buffer.concat([Buffer.from("pad"), BLOCKED_PLAN]).subarray(3);
  const text = BLOCKED_PLAN.toString();
  const plans = [text, insideLargerBuffer, new Uint8Array(BLOCKED_PLAN).buffer, new Blob([text]), JSON.parse(text)];
  const expected = JSON.parse(native("json"));
  for (const report of await Promise.all(plans.map((plan) => check(plan)))) assert.deepEqual(report, expected);
});

test("render gives the command's text in every format that the types name", async () => {
  const [formats] = readText(project, "node_modules/planlens/lib/index.d.ts").match(/type Format =[^;]*/);
  const names = formats.match(/(?<=")[a-z-]+(?=")/g);
  assert.ok(names.includes("sarif"));
  for (const format of names.filter((name) => name !== "atlantis")) {
    assert.deepEqual(await render(BLOCKED_PLAN, format), { verdict: "blocked", text: native(format) }, format);
  }
  assert.equal((await render(BLOCKED_PLAN, "atlantis")).verdict, "blocked");
  assert.equal((await render(PASSING_PLAN, "atlantis")).verdict, "pass");
});

test("a comparison is the command's, and one that cannot tell is no error", async () => {
  const cwd = folderWith({ reviewed: PASSING_PLAN, current: BLOCKED_PLAN });
  for (const format of ["text", "json", "markdown"]) {
    const text = run(1, ["planlens", "compare", "reviewed", "current", "--format", format], { cwd }).stdout;
    assert.deepEqual(await renderComparison(PASSING_PLAN, BLOCKED_PLAN, format), { code: 1, text });
  }
  const secret = readFileSync(casePath("secret-forces-replace"));
  assert.equal((await compare(await check(secret), secret)).outcome, "unsure");
  assert.equal((await compare(await check(secret), secret, { shape: true })).outcome, "same");
  await assert.rejects(compare("", secret), { code: "empty" });
});

test("the files before and after a change make its origins certain", async () => {
  const plan = readFileSync(path.join(ROOT, "tests/origins/plans/count-grows.tfplan"));
  const base = blocksStack();
  const files = { ...base, "main.tf": base["main.tf"].replace("default = 2", "default = 3") };
  const [{ certainty, message }] = (await check(plan, { files, base })).plans[0].origins;
  assert.deepEqual([certainty, message], ["certain", "var.replicas changes from 2 to 3"]);
  assert.equal((await check(plan)).plans[0].origins[0].certainty, "inferred");
  await assert.rejects(check(plan, { base: { "infra/main.tf": "" } }), { code: "bad-policy" });
});

test("a waiver expires against today's date unless another is given", async () => {
  const rule = KEEP_LEDGER.replace(/when = .*/, 'when = { action = "update" }');
  const until = (day) => `${rule}${waiver()}expires = ${day}`;
  assert.equal((await check(PASSING_PLAN, { policy: until("2999-01-01") })).verdict, "pass");
  assert.equal((await check(PASSING_PLAN, { policy: until("2001-01-01") })).verdict, "blocked");
  assert.equal((await check(PASSING_PLAN, { policy: until("2001-01-01"), today: "2000-01-01" })).verdict, "pass");
});

test("what cannot be analysed is an error with a code", async () => {
  await assert.rejects(check(""), (error) => error instanceof PlanlensError && error.code === "empty");
  await assert.rejects(check(undefined), { code: "empty" });
  await assert.rejects(render({ name: "other JSON" }, "markdown"), { code: "not-a-plan" });
  await assert.rejects(check(PASSING_PLAN, { failOn: "never" }), { code: "bad-policy", message: /fail_on/ });
});

test("the README's example runs", () => {
  const [, example] = readText(project, "node_modules/planlens/README.md").match(/```js\n(.*?)```/s);
  writeFiles(project, { "example.js": example, tfplan: readFileSync(casePath("mixed-ebs", "tfplan")) });
  assert.match(run(0, ["node", "example.js"], { cwd: project }).stdout, /^dual-ownership .*^blocked /ms);
});

test("the types accept right use and refuse wrong use", () => {
  const api = `
    import { check, render, PlanlensError, type Finding } from "planlens";
    const [finding]: Finding[] = (await check("", { fail_on: "never" })).plans[0].findings;
    const severity: "error" | "warning" | "note" = finding.severity;
    const text: string = (await render(new Uint8Array(), "sarif", { root: severity })).text;
    new PlanlensError("empty", text).code satisfies string;
    // @ts-expect-error
    finding.severty;
    // @ts-expect-error
    await render("", "pdf");`;
  const viewer = `
    import "planlens/viewer";
    document.createElement("planlens-viewer").plan = "";`;
  writeFiles(project, { "api.ts": api, "viewer.ts": viewer });
  const tsc = [tool("tsc"), "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  run(0, [...tsc, "--lib", "es2022", "api.ts"], { cwd: project });
  run(0, [...tsc, "viewer.ts"], { cwd: project });
});

test("a bundler takes the API and the viewer into a browser", async (t) => {
  const main = `
    import { check } from "planlens";
    import "planlens/viewer";
    const plan = await (await fetch("/plan.json")).text();
    document.querySelector("planlens-viewer").plan = plan;
    document.querySelector("#headline").textContent = (await check(plan)).plans[0].headline;`;
  writeFiles(project, {
    "index.html":
      '<p id="headline"></p><planlens-viewer></planlens-viewer><script type="module" src="/main.js"></script>',
    "main.js": main,
    "public/plan.json": BLOCKED_PLAN,
  });
  run(0, [tool("vite"), "build"], { cwd: project });
  const site = await serve({ folders: { "/": path.join(project, "dist") } });
  t.after(site.close);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(site.origin);
  const { headline } = JSON.parse(native("json")).plans[0];
  assert.equal(await page.locator("#headline:not(:empty)").textContent(), headline);
  assert.equal(await page.locator("planlens-viewer .headline").textContent(), headline);
});
