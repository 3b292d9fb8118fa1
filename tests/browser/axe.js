// The accessibility check that every screen has to pass.

import assert from "node:assert/strict";
import axe from "axe-core";

export async function assertAccessible(page, state) {
  await page.evaluate(axe.source);
  // Without `preload`, axe makes no requests of its own.
  const { violations, passes } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.ok(
    passes.some(({ id }) => id === "color-contrast"),
    "axe did not look inside the viewer",
  );
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const described = grave.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`),
  );
  assert.deepEqual(described, [], state);
}
