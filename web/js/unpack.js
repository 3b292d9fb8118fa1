// An optimised build of the viewer's module comes packed inside that of web/unpack.

/**
 * @typedef {object} Unpacker
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} reserve
 * @property {() => number} address
 * @property {() => number} unpack
 */

/**
 * @param {BufferSource} file The contents of planlens-viewer.wasm.
 * @returns {Promise<WebAssembly.Module>}
 */
export async function compileViewer(file) {
  const outer = await WebAssembly.compile(file);
  const [packed] = WebAssembly.Module.customSections(outer, "packed");
  if (!packed) return outer;
  const { memory, reserve, address, unpack } = /** @type {Unpacker} */ ((await WebAssembly.instantiate(outer)).exports);
  reserve(packed.byteLength);
  new Uint8Array(memory.buffer).set(new Uint8Array(packed), address());
  const length = unpack();
  return WebAssembly.compile(new Uint8Array(memory.buffer, address(), length));
}
