import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { policyModule, startPolicy } from "../support/policy-module.js";
import { casePath, caseText } from "../support/recorded.js";

test("the module has no imports, and exports its interface", () => {
  assert.deepEqual(WebAssembly.Module.imports(policyModule), []);
  const exported = WebAssembly.Module.exports(policyModule).map(({ name }) => name);
  for (const name of ["memory", "alloc", "dealloc", "check"]) assert.ok(exported.includes(name), name);
});

test("the module and its report give one version", () => {
  const { memory, version } = new WebAssembly.Instance(policyModule).exports;
  const text = Buffer.from(memory.buffer, Number(version() >> 32n), Number(version() & 0xffffffffn)).toString();
  assert.match(text, /^\d+\.\d+\.\d+/);
  assert.equal(startPolicy().check(caseText("no-changes")).planlens_version, text);
});

test("options change the verdict for one call only", () => {
  const policy = startPolicy();
  const plan = caseText("launch-config-in-use");
  assert.equal(policy.check(plan, '{"fail_on": "never"}').verdict, "pass");
  assert.equal(policy.check(plan).verdict, "blocked");
});

test("compare takes plans and reports, and has the command's exit codes", () => {
  const policy = startPolicy();
  const [grown, shrunk, secret] = ["volume-grown", "volume-shrunk", "secret-forces-replace"].map((it) => caseText(it));
  const outcome = (...inputs) => [policy.compare(...inputs).outcome, policy.status()];
  assert.deepEqual(outcome(policy.reply(grown), grown), ["same", 0]);
  assert.deepEqual(outcome(grown, shrunk), ["different", 1]);
  assert.deepEqual(outcome(grown, shrunk, '{"shape": true}'), ["same", 0]);
  assert.deepEqual(outcome(secret, secret), ["same", 0]);
  assert.deepEqual(outcome(policy.reply(secret), secret), ["unsure", 2]);
  assert.match(policy.compare(grown, "").error.message, /^current: /);
  for (const options of ['{"format": "sarif"}', '{"source": "a"}']) {
    assert.equal(policy.compare(grown, grown, options).error.code, "bad-policy");
  }
  assert.equal(policy.check(grown, '{"shape": true}').error.code, "bad-policy");
});

test("bad input gives an error, and the instance goes on working", () => {
  const policy = startPolicy();
  const plan = caseText("mixed-ebs");
  const before = policy.check(plan);
  const nested = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  const refusals = {
    "nothing at all": ["", "", "empty"],
    "cut-off JSON": [plan.slice(0, 5000), "", "malformed"],
    "a cut-off saved plan": [readFileSync(casePath("mixed-ebs", "tfplan")).subarray(0, 2000), "", "malformed"],
    "a configuration": [caseText("mixed-ebs", "before.tf"), "", "not-a-plan"],
    "other JSON": ['{"name": "left-pad"}', "", "not-a-plan"],
    "options that are not JSON": [plan, "{", "bad-policy"],
    "options that are not UTF-8": [plan, [0xff, 0xfe, 0x80], "bad-policy"],
    "a misspelt option": [plan, '{"polcy": ""}', "bad-policy"],
    "a deeply nested policy": [plan, JSON.stringify({ policy: `version = ${nested}` }), "bad-policy"],
  };
  for (const [name, [input, options, code]] of Object.entries(refusals)) {
    const { error } = policy.check(input, options);
    assert.equal(error?.code, code, name);
    assert.match(error.message, /\w+ \w+/, name);
  }
  const deepPlan = plan.replace('"after":{', `"after":{"deep":${nested},`);
  assert.match(policy.check(deepPlan).error.code, /^(malformed|too-large)$/);
  assert.deepEqual(policy.check(plan), before);
});

test("a damaged byte anywhere gives a report or an error, never a trap", () => {
  const policy = startPolicy();
  for (const form of ["plan.json", "plan.txt", "tfplan", "apply.txt"]) {
    const intact = readFileSync(casePath("mixed-ebs", form));
    for (let at = 0; at < intact.length; at += Math.ceil(intact.length / 100)) {
      for (const damaged of [intact.subarray(0, at), intact.with(at, intact[at] ^ 0x15)]) {
        const answer = policy.check(damaged);
        assert.ok(answer.error?.code ?? answer.verdict, `${form} at byte ${at}`);
      }
    }
  }
});

test("memory stays flat over 1,000 calls", () => {
  const policy = startPolicy();
  const inputs = ["plan.json", "plan.txt", "tfplan", "before.tf"].map((f) => readFileSync(casePath("mixed-ebs", f)));
  const call = (times) => {
    for (let n = 0; n < times; n++) policy.check(inputs[n % inputs.length], '{"allow": ["data-loss"]}');
  };
  call(100);
  const settled = policy.memoryBytes();
  call(1000);
  assert.equal(policy.memoryBytes(), settled);
});
