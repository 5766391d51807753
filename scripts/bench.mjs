// npm run bench [-- arguments for benches/main.mjs]
import { build } from "./lib/build.mjs";
import { Failure, main, run, say } from "./lib/shell.mjs";
import { need } from "./lib/tools.mjs";

await main(async (args) => {
  need("npm-packages", "rust");
  await build();
  say("Building the command line");
  run("cargo", ["build", "--release", "--bin", "cairn"]);
  for (const tool of ["lua", "chromium"]) {
    try {
      need(tool);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      console.error(`${error.message}\nCarrying on without it.`);
    }
  }
  run(process.execPath, ["benches/main.mjs", ...args]);
});
