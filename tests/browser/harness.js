// What the browser tests share. A test also fails if its page logs an error, such as a breach of
// the Content-Security-Policy, throws, or opens a dialog.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { ROOT } from "../support/recorded.js";
import { closeBrowsers, newContext } from "./browsers.js";
import { serve } from "./server.js";

/** The viewer is never at the root, so that a path which assumes so fails. */
export const VIEWER = "/tools/planlens/";

after(closeBrowsers);

/** Each test's browser profiles. They close before its servers do, or a late request would fail. */
const contexts = new WeakMap();
const closeContexts = (t) => Promise.all((contexts.get(t)?.splice(0) ?? []).map((context) => context.close()));

/** Serves the viewer under `VIEWER` and the recorded plans under `/cases/`, until the test ends. */
export async function startSite(t, { folders, ...site } = {}) {
  const usual = { [VIEWER]: path.join(ROOT, "dist"), "/cases/": path.join(ROOT, "tests/cases") };
  const server = await serve({ ...site, folders: { ...usual, ...folders } });
  t.after(() => closeContexts(t).finally(server.close));
  return server;
}

/** Opens a page that records the viewer's events in `window.heard`. */
export async function openPage(t, url, { expectedErrors, ...options } = {}) {
  const context = await newContext({ viewport: { width: 1440, height: 900 }, ...options });
  contexts.set(t, [...(contexts.get(t) ?? []), context]);
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  page.requested = [];
  const faults = [];
  context.on("request", (request) => page.requested.push(request.url()));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(`${error.message}\n${error.stack}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  t.after(async () => {
    await closeContexts(t);
    assert.deepEqual(
      faults.filter((fault) => !expectedErrors?.test(fault)),
      [],
    );
  });
  await page.addInitScript(() => {
    window.heard = { loading: [], report: [], select: [], error: [] };
    for (const [kind, details] of Object.entries(window.heard)) {
      window.addEventListener(`planlens-${kind}`, ({ detail }) => details.push(detail));
    }
  });
  await page.goto(url);
  return page;
}

/** Opens the viewer's start page. */
export async function openViewer(t, options) {
  const page = await openPage(t, (await startSite(t)).origin + VIEWER, options);
  await page.locator("button.example").first().waitFor();
  return page;
}

/** Opens the viewer's page on a recorded case. */
export async function openCase(t, name, options) {
  const page = await openPage(t, `${(await startSite(t)).origin}${VIEWER}?src=/cases/${name}/plan.json`, options);
  await page.locator(".headline").waitFor();
  return page;
}

/** Opens the viewer's page on a plan or a report with these contents. */
export async function openContents(t, contents, options) {
  const { origin } = await startSite(t, { pages: { "/plan": contents } });
  const page = await openPage(t, `${origin}${VIEWER}?src=/plan`, options);
  await page.locator(".headline").waitFor();
  return page;
}

/** Opens a page of somebody else's that has loaded the viewer's script. */
export async function openPortal(t, body, { site, ...options } = {}) {
  const script = `<script type="module" src="${VIEWER}planlens-viewer.js"></script>`;
  const { origin } = await startSite(t, {
    ...site,
    pages: { ...site?.pages, "/index.html": `<!doctype html><html lang="en"><title>Portal</title>${script}${body}` },
  });
  return openPage(t, origin, options);
}

/** Waits for the next event of a kind that no earlier call has taken, and returns its detail. */
export async function nextEvent(page, kind) {
  const taken = (kind) => window.heard[kind].length > 0 && { detail: window.heard[kind].shift() };
  return (await (await page.waitForFunction(taken, kind)).jsonValue()).detail;
}

/** Sets properties of the page's one viewer. */
export function assign(page, properties) {
  return page.locator("planlens-viewer").evaluate((viewer, values) => void Object.assign(viewer, values), properties);
}

/** The report of the page's one viewer. */
export async function reportOf(page) {
  return JSON.parse(await page.locator("planlens-viewer").evaluate((viewer) => JSON.stringify(viewer.report)));
}

/** Back, or with 1, Forward. Playwright's own wait for a load that Firefox does not announce. */
export function goInHistory(page, steps = -1) {
  const go = (steps) =>
    new Promise((arrived) => {
      window.addEventListener("popstate", () => arrived(), { once: true });
      history.go(steps);
    });
  return page.evaluate(go, steps);
}

/** What a page from a file has requested besides that file, which only Chromium lists. */
export function otherRequests(page) {
  return page.requested.filter((url) => url !== page.url().split("#")[0]);
}

export function showView(page, name) {
  return page.getByRole("tab", { name }).click();
}

/** A folder that lasts until the test ends. */
export function scratchFolder(t) {
  const folder = mkdtempSync(path.join(tmpdir(), "planlens-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function scratchFile(t, name, contents) {
  const file = path.join(scratchFolder(t), name);
  writeFileSync(file, contents);
  return file;
}

/** A folder with these contents, by path. */
export function scratchTree(t, name, files) {
  const folder = path.join(scratchFolder(t), name);
  mkdirSync(folder);
  for (const [file, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), contents);
  }
  return folder;
}
