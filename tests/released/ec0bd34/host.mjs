// A host of the policy module, written against the manual of ec0bd34. Never edit it to make a test pass.

/** Checks a plan with the five documented exports, and returns the status and the reply. */
export function check(wasm, plan, options) {
  const instance = new WebAssembly.Instance(new WebAssembly.Module(wasm), {});
  const { memory, alloc, check, status, dealloc } = instance.exports;
  const [planAt, optionsAt] = [plan, Buffer.from(JSON.stringify(options))].map((bytes) => {
    const pointer = alloc(bytes.length) >>> 0;
    new Uint8Array(memory.buffer).set(bytes, pointer);
    return [pointer, bytes.length];
  });
  const packed = BigInt.asUintN(64, check(...planAt, ...optionsAt));
  const replyAt = [Number(packed >> 32n), Number(packed & 0xffffffffn)];
  const reply = new TextDecoder().decode(new Uint8Array(memory.buffer, ...replyAt));
  for (const buffer of [planAt, optionsAt, replyAt]) dealloc(...buffer);
  return { status: status(), reply };
}
