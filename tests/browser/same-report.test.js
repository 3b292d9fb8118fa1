import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { startPolicy } from "../support/policy-module.js";
import { ROOT, nativeCheck, recordedInputs } from "../support/recorded.js";
import { openPortal } from "./harness.js";

/** Runs in the page. */
function checkInElement(viewer, { name, base64 }) {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const answer = (value) => {
      listening.abort();
      resolve(JSON.stringify(value));
    };
    viewer.addEventListener("planlens-report", () => answer(viewer.report), listening);
    viewer.addEventListener("planlens-error", ({ detail }) => answer({ errors: detail }), listening);
    viewer.plan = new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name);
  });
}

test("the command, the module and the browser agree on every recorded input", async (t) => {
  const policy = startPolicy();
  const viewer = (await openPortal(t, "<planlens-viewer></planlens-viewer>")).locator("planlens-viewer");
  const inputs = recordedInputs();
  assert.ok(inputs.length > 200, `only ${inputs.length} inputs were found`);

  for (const file of inputs) {
    const [name, bytes, label] = [path.basename(file), readFileSync(file), path.relative(ROOT, file)];
    const native = nativeCheck(file);
    const fromModule = policy.check(bytes, JSON.stringify({ source: name }));
    const fromBrowser = JSON.parse(await viewer.evaluate(checkInElement, { name, base64: bytes.toString("base64") }));
    if (native.status === 2) {
      assert.match(name, /^apply/, `${label} is a plan, but was refused: ${native.stderr}`);
      assert.ok(native.stderr.includes(fromModule.error.message), label);
      assert.deepEqual(fromBrowser.errors, [{ source: name, ...fromModule.error }], label);
    } else {
      assert.deepEqual(fromModule, JSON.parse(native.stdout), `the module differs on ${label}`);
      assert.deepEqual(fromBrowser, JSON.parse(native.stdout), `the browser differs on ${label}`);
    }
  }
  t.diagnostic(`${inputs.length} inputs`);
});
