import { readFileSync } from "node:fs";

export const LICENSES = "licenses.txt";
const FONTS = ["inter", "jetbrains-mono"].map((name) => `@fontsource-variable/${name}`);

/** A Vite plugin that adds the fonts to the list of licences, which Vite makes from scripts alone. */
export function fontLicenses() {
  return {
    name: "cairn-font-licenses",
    apply: "build",
    generateBundle: {
      order: "post",
      handler(_, bundle) {
        for (const font of FONTS) {
          bundle[LICENSES].source +=
            `\n## ${font} (OFL-1.1)\n\n${readFileSync(`node_modules/${font}/LICENSE`, "utf8")}`;
        }
      },
    },
  };
}
