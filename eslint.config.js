import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig([
  globalIgnores(["**/dist", "target"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.{ts,tsx}"], extends: [typescript.configs.recommended] },
  { ignores: ["web/**"], languageOptions: { globals: globals.node } },
  // The browser tests hold functions that run in the page.
  { files: ["web/**", "examples/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
]);
