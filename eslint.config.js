import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["pkg", "dist", "**/target", ".cache"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommended],
  },
  {
    files: ["{js,www}/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/await-thenable": "error",
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  {
    // Tests and benchmarks run in Node, and hand functions to a browser.
    files: ["**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    // The benchmark's runner calls the `bench` that each of these defines.
    files: ["benches/workloads/*.js"],
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^bench$" }] },
  },
  {
    // Playwright requires a fixture's first parameter to be a pattern, even an empty one.
    files: ["tests/**"],
    rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
  },
);
