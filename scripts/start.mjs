// npm start [-- --port N]
import { build } from "./lib/build.mjs";
import { main } from "./lib/shell.mjs";

await main(async () => {
  await build();
  await import("../pkg/serve.js");
});
