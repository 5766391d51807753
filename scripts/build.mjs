import { execFileSync } from "node:child_process";
import { build } from "vite";

const stages = {
  wasm() {
    const flags = ["--target", "web", "--out-dir", "pkg/wasm", "--no-pack", "--", "--no-default-features"];
    execFileSync("wasm-pack", ["build", ...flags], { stdio: "inherit" });
  },
  async api() {
    await build({
      configFile: false,
      publicDir: false,
      build: {
        outDir: "pkg",
        emptyOutDir: false,
        minify: false,
        lib: { entry: "js/index.ts", formats: ["es"], fileName: "index" },
        rolldownOptions: { external: ["#wasm", /^node:/], output: { paths: { "#wasm": "./wasm/cairn_vm.js" } } },
      },
    });
    execFileSync("npx", ["tsc", "-p", "tsconfig.api.json"], { stdio: "inherit" });
  },
  site: () => build(),
};

const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(stages)) await stages[name]();
