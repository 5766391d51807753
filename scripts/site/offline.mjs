import { readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { transformWithOxc } from "vite";
import { filesUnder, fingerprint } from "../lib/fingerprint.mjs";

const SOURCE = "www/offline/worker.ts";

/** A Vite plugin that writes the service worker, with the list of all that was built and a name for the release. */
export function offline() {
  return {
    name: "cairn-offline",
    apply: "build",
    async writeBundle({ dir }) {
      const files = filesUnder(dir).map((file) => relative(dir, file).replaceAll(sep, "/"));
      const release = fingerprint([relative(".", dir)]);
      const { code } = await transformWithOxc(readFileSync(SOURCE, "utf8"), SOURCE);
      // A classic script: Firefox was late to run modules as service workers.
      const script = code.replace("export {};", "");
      writeFileSync(
        join(dir, "sw.js"),
        `const RELEASE = "${release}";\nconst FILES = ${JSON.stringify(files)};\n${script}`,
      );
    },
  };
}
