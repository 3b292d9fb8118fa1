import path from "node:path";

const dist = path.join(import.meta.dirname, "../../dist");

export default {
  publicDir: path.join(dist, "examples"),
  // Stands in for the npm package, so that the example runs from a checkout.
  resolve: { alias: { "planlens/viewer": path.join(dist, "planlens-viewer.js") } },
  server: { fs: { allow: ["../.."] } },
};
