// The package as its users get it: installed in a project outside this checkout.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, createServer } from "vite";
import { embedParts } from "../browser/support/embed.js";
import { expect, test } from "../browser/support/fixtures.js";
import { hostPage } from "../browser/support/host-page.js";
import { serve } from "../browser/support/server.js";

const PROGRAM = (from) => `import { init, Vm } from "${from}";
await init();
const vm = new Vm();
vm.load("push 6\\nmul 7\\nprint");
vm.run();
const answer = vm.result().output;
`;
const SHOW = 'document.querySelector("h1").textContent = answer;';
const EMBED = '<cairn-playground autorun>push "embedded"\nprint</cairn-playground>';

/** Without what `npm test` tells its children about this checkout. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD)/.test(name)));
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** Each makes the package available in a scratch folder, and returns what to give `npm install`. */
const sources = {
  tarball(scratch) {
    const [{ filename }] = JSON.parse(run(".", "npm", "pack", "--json", "--pack-destination", scratch));
    return join(scratch, filename);
  },
  "git URL"(scratch) {
    const repository = join(scratch, "repository");
    const files = run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
    for (const file of files.filter(existsSync)) cpSync(file, join(repository, file));
    run(repository, "git", "init");
    run(repository, "git", "add", ".");
    run(
      repository,
      "git",
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@example.org",
      "commit",
      "--no-gpg-sign",
      "-m",
      "Copy",
    );
    // The clone builds its own engine, but need not compile the dependencies again.
    env.CARGO_TARGET_DIR ??= resolve("target");
    return `git+${pathToFileURL(repository)}`;
  },
};

async function bothWork(page, url) {
  await page.goto(url);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("42");
  await expect(embedParts(page).output).toHaveText("embedded");
}

for (const [name, prepare] of Object.entries(sources)) {
  test.describe.serial(`installed from a ${name}`, () => {
    let scratch, project;
    const write = (file, text) => writeFileSync(join(project, file), text);

    test.beforeAll(() => {
      test.setTimeout(30 * 60_000);
      scratch = mkdtempSync(join(tmpdir(), "cairn-package-"));
      project = join(scratch, "project");
      mkdirSync(project);
      write("package.json", '{ "type": "module", "private": true }');
      run(project, "npm", "install", "--no-audit", prepare(scratch));
      write("index.html", hostPage('<script type="module" src="/main.js"></script>', EMBED));
      write("main.js", `import "cairn-vm/embed";\n${PROGRAM("cairn-vm")}${SHOW}`);
    });
    test.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

    test("it runs a program in Node", () => {
      write("node.js", `${PROGRAM("cairn-vm")}process.stdout.write(answer);`);
      expect(run(project, process.execPath, "node.js")).toBe("42\n");
    });

    test("its types hold a program to the API", () => {
      write(
        "typed.ts",
        `import "cairn-vm/embed";\n${PROGRAM("cairn-vm")}answer satisfies string;
        document.createElement("cairn-playground").run() satisfies Promise<string>;
        // @ts-expect-error
        vm.seek("1");`,
      );
      const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "esnext"];
      expect(run(project, resolve("node_modules/.bin/tsc"), ...flags, "typed.ts")).toBe("");
    });

    test("it runs from plain module scripts", async ({ page }) => {
      const folder = "./node_modules/cairn-vm/pkg";
      const scripts = `<script type="module">${PROGRAM(`${folder}/index.js`)}${SHOW}</script>
        <script type="module" src="${folder}/embed.js"></script>`;
      write("plain.html", hostPage(scripts, EMBED));
      const server = await serve({ "/": project });
      await bothWork(page, `${server.origin}/plain.html`).finally(server.close);
    });

    test("it runs under Vite's dev server", async ({ page }) => {
      const server = await createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
      await server.listen();
      await bothWork(page, server.resolvedUrls.local[0]).finally(() => server.close());
    });

    test("it runs in a Vite build", async ({ page }) => {
      await build({ root: project, logLevel: "error", base: "/app/" });
      const server = await serve({ "/app/": join(project, "dist") });
      await bothWork(page, `${server.origin}/app/`).finally(server.close);
    });

    test("npx cairn-playground serves the site", async ({ page }) => {
      const child = spawn("npx", ["--no", "--", "cairn-playground", "--port", "0"], {
        cwd: project,
        env,
        detached: true,
      });
      try {
        const [line] = await once(child.stdout, "data");
        const [url] = String(line).match(/http:\S+/);
        await page.goto(url);
        await embedParts(page).button("Run").click();
        await expect(embedParts(page).output).not.toBeEmpty();
        expect((await page.goto(`${url}manual/`)).status()).toBe(200);
      } finally {
        process.kill(-child.pid);
      }
    });

    test("cairn-playground refuses a bad port", () => {
      expect(() => run(project, "node_modules/.bin/cairn-playground", "--port", "eighty")).toThrow('not "eighty"');
    });
  });
}
