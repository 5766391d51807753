import { readFileSync } from "node:fs";
import { encodeLink } from "cairn-vm";
import { ENDLESS, expect, Playground, test } from "./support/playground.js";

test("edits survive a reload, and typing changes neither the URL nor the history", async ({ app, page }) => {
  await app.open("push 1");
  const place = () => page.evaluate(() => [location.href, history.length]);
  const before = await place();
  await app.write("push 2\nprint");
  await app.input.fill("some input");
  await app.clickLineNumber(2);
  expect(await place()).toEqual(before);
  await page.reload();
  await app.expectSource("push 2\nprint");
  await expect(app.input).toHaveValue("some input");
  await app.press("Run");
  await expect(app.currentLine).toHaveText("print");
});

test("a reload does not restart a runaway program", async ({ app, page }) => {
  await app.visit();
  await app.write(ENDLESS);
  await app.press("Run");
  await expect(app.state).toHaveText(/Running/);
  await page.reload();
  await app.expectSource(ENDLESS);
  await expect(app.state).toHaveText("Ready");
});

for (const kind of ["new", "duplicated"]) {
  test(`a ${kind} tab does not overwrite the first one's draft`, async ({ app, page, context }) => {
    await app.visit();
    await app.write("; first tab");
    await app.press("Drafts", "Close");
    // A window opened by script starts with a copy of its opener's session, as a duplicated tab does.
    const duplicate = async () =>
      (await Promise.all([context.waitForEvent("page"), page.evaluate(() => void open("./"))]))[0];
    const other = new Playground(kind === "new" ? await context.newPage() : await duplicate());
    if (kind === "new") await other.visit();
    await other.expectSource("; first tab");
    await other.write("; second tab");
    await other.page.reload();
    await page.reload();
    await other.expectSource("; second tab");
    await app.expectSource("; first tab");
    await app.press("Drafts");
    await expect(app.dialog.getByRole("listitem")).toHaveText([/second tab/, /first tab/]);
  });
}

test("opening an example or a link leaves the draft recoverable", async ({ app, page }) => {
  await app.visit();
  await app.write("; mine");
  await app.press("Examples");
  await app.dialog.getByRole("listitem").nth(1).click();
  await app.press("Restore them");
  await app.expectSource("; mine");
  await page.goto(`./#${encodeLink({ source: "; theirs" })}`);
  await app.expectSource("; theirs");
  await app.write("; theirs, edited");
  await app.press("Drafts");
  await expect(app.dialog.getByRole("listitem")).toHaveText([/theirs, edited/, /mine/]);
  await app.press("Delete mine", "Undo deleting mine", "Close", "Drafts");
  await app.dialog.getByRole("button", { name: /^mine/ }).click();
  await app.expectSource("; mine");
});

test("old drafts are cleared out together, and that can be undone", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(() => {
    for (let n = 1; n <= 14; n++) {
      const source = n === 14 ? "\n" : `; number ${n}`;
      localStorage.setItem(`cairn.draft.${n}`, JSON.stringify({ version: 1, savedAt: n, source }));
    }
  });
  const rows = app.dialog.getByRole("listitem");
  await app.press("Drafts", "Delete all but the newest 10", "Undo deleting all but the newest 10", "Close", "Drafts");
  await expect(rows).toHaveCount(13);
  await app.press("Delete all but the newest 10", "Close", "Drafts");
  await expect(rows).toHaveCount(10);
  await expect(rows.last()).toContainText("number 4");
});

test("blocked storage is said, and the playground still works", async ({ app, page }) => {
  await page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    }
  });
  await app.visit();
  await expect(app.messages).toContainText("edits are not being saved");
  await app.write("print 5");
  await app.press("Run");
  await expect(app.output).toHaveText("5");
  await app.press("File", "New program", "Restore them");
  await app.expectSource("print 5");
});

test("full storage is said, before a reload and after it", async ({ app, page }) => {
  await app.visit();
  await page.evaluate(() => {
    for (let size = 2 ** 23; size > 100; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // The next piece is smaller.
      }
    }
  });
  const source = `; ${"long ".repeat(100)}`;
  await app.write(source);
  await expect(app.messages).toContainText("edits are not being saved");
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await app.expectSource(source);
  await expect(app.messages).toContainText("edits are not being saved");
});

test("a draft of version 1 opens, and one of a newer version says so", async ({ app, page }) => {
  const frozen = readFileSync(new URL("fixtures/draft-v1.json", import.meta.url), "utf8");
  await page.addInitScript((frozen) => {
    localStorage.setItem("cairn.draft.old", frozen);
    localStorage.setItem("cairn.draft.new", '{"version": 99, "savedAt": 4000000000000}');
    localStorage.setItem("cairn.draft.broken", "{");
  }, frozen);
  await app.visit();
  await app.expectSource(JSON.parse(frozen).source);
  await app.press("Run");
  await expect(app.state).toContainText('name changed from null to "kept"');
  await app.press("Run");
  await expect(app.state).toHaveText("Paused at a breakpoint · step 3");
  await app.press("Drafts");
  await expect(app.dialog.getByRole("listitem")).toHaveText([/newer version/, /A saved draft/]);
});
