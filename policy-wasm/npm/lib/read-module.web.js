/** @returns {Promise<BufferSource>} */
export async function readModule() {
  // Bundlers recognise this form, and copy the file that it names.
  const response = await fetch(new URL("../dist/planlens_policy.wasm", import.meta.url));
  if (!response.ok) throw new Error(`cannot fetch ${response.url}: the server answered ${response.status}`);
  return response.arrayBuffer();
}
