import { embedParts } from "../browser/support/embed.js";
import { expect, test } from "../browser/support/fixtures.js";
import { serve } from "../browser/support/server.js";
import { generate, generators, outputOf } from "./generators.js";

const SOURCE = 'push 2    ; <b> & "quotes" stay text\n\npush 3\nadd\nprint';

for (const [name, { switchToDark }] of Object.entries(generators)) {
  test.describe(name, () => {
    let server, url, embed;

    test.beforeAll(async () => {
      server = await serve({ "/docs/": outputOf(name) });
      url = `${server.origin}/docs/`;
      generate(name, url);
    });
    test.afterAll(() => server.close());
    test.beforeEach(async ({ page }) => {
      await page.goto(url);
      embed = embedParts(page.locator("cairn-playground"));
      await expect(embed.editor).toBeVisible();
    });

    test("the cairn block, and no other, becomes a playground that runs", async ({ page }) => {
      expect(await embed.source()).toBe(SOURCE);
      await expect(page.getByText("push 9")).toBeVisible();
      await expect(page.getByText("stay text").filter({ visible: true })).toHaveCount(1);
      await embed.button("Run").click();
      await expect(embed.output).toHaveText("5");
    });

    test("it follows the theme switch and keeps its state", async ({ page }) => {
      await embed.button("Step").click();
      await expect(embed.stack).toContainText("2");
      await expect(embed.frame).toHaveCSS("color-scheme", "light");
      await switchToDark(page);
      await expect(embed.frame).toHaveCSS("color-scheme", "dark");
      await expect(embed.stack).toContainText("2");
    });

    test("keys typed in it are not the site's shortcuts", async ({ page }) => {
      await embed.editor.click();
      await page.keyboard.press("ControlOrMeta+End");
      await page.keyboard.type(" ; s/?fnp.");
      for (const key of ["ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
      await embed.button("Step").focus();
      for (const key of ["ArrowRight", "s", "/", "?", "n"]) await page.keyboard.press(key);
      await expect(embed.button("Step")).toBeFocused();
      await page.keyboard.press("Enter");
      await expect(embed.stack).toContainText("2");
      expect(await embed.source()).toBe(`${SOURCE} ; s/?fnp.`);
      expect(page.url()).toBe(url);
    });

    test("each page that is navigated to has one playground", async ({ page }) => {
      await page.evaluate(() => (window.sameDocument = true));
      await page.locator('a[href*="second"]:visible').first().click();
      await expect(embed.output).toHaveText("Hello");
      await page.goBack();
      await expect(embed.editor).toContainText("push 3");
      await expect(embed.element).toHaveCount(1);
      if (name === "mkdocs") expect(await page.evaluate(() => window.sameDocument)).toBe(true);
    });

    test("it fits a phone", async ({ page }) => {
      await page.setViewportSize({ width: 360, height: 740 });
      await page.reload();
      await expect(embed.button("Reset")).toBeVisible();
      const { x, width } = await embed.element.boundingBox();
      expect(x + width).toBeLessThanOrEqual(360);
      expect(await embed.frame.evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
    });

    test("Open in playground leads to the copy in the site", async ({ context }) => {
      await embed.button("Step").click();
      await expect(embed.stack).toContainText("2");
      const [opened] = await Promise.all([context.waitForEvent("page"), embed.open.click()]);
      await expect(embedParts(opened).editor).toContainText("stay text");
      await expect(embedParts(opened).stack).toContainText("2");
    });
  });
}
