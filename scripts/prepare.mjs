// npm runs this before it packs the package, which includes installing it from a git URL.
import { resolve } from "node:path";
import { build } from "./lib/build.mjs";
import { ROOT, main } from "./lib/shell.mjs";

// It also runs it after a plain `npm install` in a checkout, where a build would be an unwelcome wait.
const { npm_command: command, npm_config_local_prefix: project = "" } = process.env;
const installingHere = ["install", "ci"].includes(command) && resolve(project) === resolve(ROOT);
if (!installingHere) await main(() => build());
