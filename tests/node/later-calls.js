// For `cargo xtask bench`: prints the best time, in seconds, of a module instance's later calls on a plan.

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
console.log(Math.min(...times.slice(1)));
