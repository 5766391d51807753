// Firefox, driven through WebDriver BiDi: the conformance suite, and the main path of the page and the embed.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/lib/browsers.mjs";
import { hostPage } from "../browser/support/host-page.js";
import { serve } from "../browser/support/server.js";
import { cases, programs } from "../node/support.mjs";

const PATIENCE = 120_000;
const ENDLESS = "push 0\nagain:\nadd 1\njump again";

let browser, site, elsewhere, page, errors;

before(async () => {
  site = await serve({ "/pkg/": "pkg" }, { headers: { "access-control-allow-origin": "*" } });
  elsewhere = await serve({});
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findFirefox(),
    timeout: PATIENCE,
    protocolTimeout: 5 * PATIENCE,
  });
});

after(async () => {
  await browser?.close();
  await Promise.all([site.close(), elsewhere.close()]);
});

async function freshPage() {
  const fresh = await (await browser.createBrowserContext()).newPage();
  fresh.setDefaultTimeout(PATIENCE);
  fresh.on("pageerror", (error) => errors.push(error.message));
  await fresh.setViewport({ width: 1280, height: 800 });
  return fresh;
}

beforeEach(async () => {
  errors = [];
  page = await freshPage();
});

afterEach(async () => {
  await page.browserContext().close();
  assert.deepEqual(errors, []);
});

/** Waits for an element, in any shadow root, that matches a selector and has this text. */
function find(selector, text = "") {
  const search = (selector, text) => {
    const within = (root) =>
      [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? within(each.shadowRoot) : [])]);
    return within(document).find(
      (each) => each.matches(selector) && each.textContent.includes(text) && each.checkVisibility(),
    );
  };
  const poll = async (deadline) => {
    const found = (await page.evaluateHandle(search, selector, text)).asElement();
    if (found) return found;
    assert.ok(Date.now() < deadline, `no ${selector} with "${text}"`);
    await new Promise((resolve) => setTimeout(resolve, 100));
    return poll(deadline);
  };
  return poll(Date.now() + PATIENCE);
}

const press = async (name) => (await find('button:not([aria-disabled="true"])', name)).click();
const topIs = (text) => find(`.stone.top[data-text='${text}']`);
const printed = (text) => find('[aria-label="Output"]', text);

async function type(source) {
  await (await find('[aria-label="Program"]')).click();
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.up("Control");
  // A space closes the completions, which would take the Enter.
  await page.keyboard.type(source.replaceAll("\n", " \n"));
}

async function followMainPath() {
  await type("push 6\nmul 7\nprint");
  await press("Step");
  await topIs(6);
  await press("Step");
  await topIs(42);
  await press("Back");
  await topIs(6);
  await press("Run");
  await printed("42");

  await type("push 1\ndiv 0");
  await press("Run");
  await find(".cm-failed-line", "div 0");

  await type(ENDLESS);
  await press("Run");
  await find(".state", "Running");
  await press("Stop");
  await find(".state", "Paused");
}

for (const [mode, jit] of Object.entries({ compiled: "forced", interpreted: false })) {
  test(`every case and program meets its expectations, ${mode}`, async () => {
    site.pages.set("/blank.html", { body: hostPage("", "") });
    await page.goto(`${site.origin}/blank.html`);
    const planted = { name: "planted", source: "push 1\n; expect stack: 2" };
    const { failed, modules } = await page.evaluate(
      async (suite, jit) => {
        const { checkExpectations, init } = await import("/pkg/index.js");
        await init();
        // The interpreter carries on when a generated module cannot be linked, which must not pass for compiling.
        let modules = 0;
        const { set } = WebAssembly.Table.prototype;
        WebAssembly.Table.prototype.set = function (...args) {
          set.apply(this, args);
          modules++;
        };
        const failed = suite
          .filter(({ source }) => checkExpectations(source, { jit }).length > 0)
          .map(({ name }) => name);
        return { failed, modules };
      },
      [...cases(), ...programs(), planted],
      jit,
    );
    assert.deepEqual(failed, ["planted"]);
    assert.ok(jit ? modules > 100 : modules === 0, `${modules} functions were put in the table`);
  });
}

test("the page steps, runs, fails and stops", async () => {
  await page.goto(`${site.origin}/pkg/site/`);
  await followMainPath();
});

test("the page keeps an edit over a reload, and its link opens in a fresh profile", async () => {
  await page.goto(`${site.origin}/pkg/site/`);
  await type("push 77\ndup");
  await page.reload();
  await find('[aria-label="Program"]', "push 77");
  await press("Step");
  await topIs(77);
  await press("Share");
  const link = await (await find('dialog [aria-label="Link"]')).evaluate((field) => field.value);
  await page.browserContext().close();
  page = await freshPage();
  await page.goto(link);
  await topIs(77);
});

test("a code block on another origin, under a strict policy, does the same and follows the theme", async () => {
  const cdn = site.origin;
  elsewhere.pages.set("/", {
    body: hostPage(
      `<script type="module" src="${cdn}/pkg/embed.js"></script>`,
      '<pre><code class="language-cairn">push 1</code></pre>',
    ),
    headers: {
      "content-security-policy": `default-src 'none'; img-src 'self'; script-src ${cdn} 'wasm-unsafe-eval'; worker-src blob:; connect-src ${cdn}`,
    },
  });
  await page.goto(elsewhere.origin);
  await followMainPath();
  await page.evaluate(() => (document.body.style.color = "white"));
  await find('.frame[style*="color-scheme: dark"]');
});
