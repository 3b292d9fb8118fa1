// For `cargo xtask bench`: prints the median time, in seconds, of a module instance's later calls on a plan.

import { readFileSync } from "node:fs";
import { startPolicy } from "../support/policy-module.js";

const CALLS = 12;

const plan = readFileSync(process.argv[2]);
const policy = startPolicy();
const times = Array.from({ length: CALLS }, () => {
  const start = performance.now();
  policy.reply(plan);
  return (performance.now() - start) / 1000;
});
const later = times.slice(1).sort((a, b) => a - b);
console.log(later[later.length >> 1]);
