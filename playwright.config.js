import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./scripts/lib/browsers.mjs";

export default defineConfig({
  projects: ["browser", "hosts", "package"].map((name) => ({ name, testDir: `tests/${name}` })),
  outputDir: ".cache/test-results",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, because no test measures speed and all must pass on a loaded machine.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: chromiumOptions(), screenshot: "only-on-failure", serviceWorkers: "block" },
});
