// The programs that are hard on an implementation, where the stack is smallest and memory is dearest: in a worker.
import { readFileSync, readdirSync } from "node:fs";
import { expect, test } from "./support/playground.js";
import { serve } from "./support/server.js";

const WORKER = `import { checkExpectations, init } from "/index.js";
onmessage = async ({ data }) => {
  await init();
  try {
    postMessage(checkExpectations(data));
  } catch (error) {
    postMessage(String(error));
  }
};`;

let server;

test.beforeAll(async () => {
  server = await serve({ "/": "pkg" });
  server.pages.set("/", { body: "" });
  server.pages.set("/worker.js", { body: WORKER, headers: { "content-type": "text/javascript" } });
});
test.afterAll(() => server.close());

for (const name of readdirSync("tests/heavy").filter((file) => file.endsWith(".cairn"))) {
  const source = readFileSync(`tests/heavy/${name}`, "utf8");

  test(`${name} meets its expectations`, async ({ page }) => {
    await page.goto(server.origin);
    const mismatches = await page.evaluate(async (source) => {
      const worker = new Worker("/worker.js", { type: "module" });
      worker.postMessage(source);
      return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    }, source);
    expect(mismatches).toEqual([]);
  });

  test(`${name} ends the same way in the page, with history on`, async ({ app }) => {
    const [, kind] = source.match(/expect error: (\w+)/) ?? [];
    await app.open(source);
    await app.press("Run");
    await expect(app.state).toHaveText(/Finished|Error|Paused|Ready|Not running/, { timeout: 100_000 });
    await expect(app.state).toContainText(kind ? `Error (${kind})` : "Finished");
  });
}
