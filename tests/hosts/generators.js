import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { need } from "../../scripts/lib/tools.mjs";

/** Each folder here is set up as docs/embedding.md says. `site` is where its author copies Cairn. */
export const generators = {
  mdbook: {
    site: "src/cairn",
    command: ["mdbook", "build", "--dest-dir", "out"],
    async switchToDark(page) {
      await page.getByRole("button", { name: "Change theme" }).click();
      await page.getByRole("menuitem", { name: "Navy" }).click();
    },
  },
  mkdocs: {
    site: "docs/cairn",
    command: ["mkdocs", "build", "--quiet", "--site-dir", "out"],
    switchToDark: (page) => page.getByTitle("Switch to dark mode").click(),
  },
  sphinx: {
    site: "_static/cairn",
    command: ["sphinx-build", "--quiet", "--fail-on-warning", ".", "out"],
    switchToDark: (page) => page.locator("button.theme-toggle:visible").click(),
  },
};

export const outputOf = (name) => resolve(".cache/hosts", name, "out");

export function generate(name, url) {
  need("mdbook", "python-hosts");
  const { site, command } = generators[name];
  const cwd = join(outputOf(name), "..");
  rmSync(cwd, { recursive: true, force: true });
  cpSync(join("tests/hosts", name), cwd, { recursive: true });
  execFileSync(process.execPath, ["pkg/serve.js", "--copy", join(cwd, site)]);
  execFileSync(command[0], command.slice(1), { cwd, stdio: "pipe", env: { ...process.env, SITE_URL: url } });
}
