// What Share offers, pasted into a site on another origin.
import MarkdownIt from "markdown-it";
import { embedParts, expect } from "./support/embed.js";
import { hostPage } from "./support/host-page.js";
import { test } from "./support/playground.js";
import { serve } from "./support/server.js";

const TEXT = "</pre></cairn-playground><script>alert(1)</script> ``` &amp; 😀";
const SOURCE = `; *one*\n\n    push "${TEXT}"\n; \`\`\`\`\n\nprint`;
const markdown = new MarkdownIt({ html: true });

const pasted = {
  "Markdown, rendered": [
    "Markdown",
    (text, site) => `<script type="module" src="${site.url}embed.js"></script>${markdown.render(text)}`,
  ],
  "Element, in HTML": ["Element", (text) => text],
  "Element, in Markdown": ["Element", (text) => markdown.render(text)],
  Iframe: ["Iframe", (text) => text],
};

for (const [name, [form, paste]] of Object.entries(pasted)) {
  for (const step of form === "Markdown" ? [0] : [0, 1]) {
    test(`the snippet ${name} runs the same program, from step ${step}`, async ({ app, site, browser }) => {
      await app.open({ source: SOURCE, step });
      const server = await serve({});
      server.pages.set("/", { body: hostPage("", paste(await app.share(form), site)) });
      const reader = await browser.newPage();
      try {
        await reader.goto(server.origin);
        const root = form === "Iframe" ? reader.frameLocator("iframe") : reader;
        const embed = embedParts(root);
        await expect(root.locator(".cm-line")).toHaveText(SOURCE.split("\n"));
        await expect(embed.stack).toContainText(step ? "</pre>" : "Empty");
        await embed.button("Run").click();
        await expect(embed.output).toHaveText(TEXT);
      } finally {
        await reader.close();
        await server.close();
      }
    });
  }
}
