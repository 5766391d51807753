import { defineConfig } from "vite";
import { LICENSES, otherLicenses } from "./scripts/site/licenses.mjs";
import { manual } from "./scripts/site/manual.mjs";
import { offline } from "./scripts/site/offline.mjs";

export default defineConfig({
  base: "./",
  publicDir: "www/public",
  plugins: [manual(), otherLicenses(), offline()],
  worker: { format: "es" },
  build: {
    // The first releases with light-dark(), on which the palette rests.
    target: ["chrome123", "firefox120", "safari17.5"],
    // The Content-Security-Policy allows no data: URLs.
    assetsInlineLimit: 0,
    // Scripts preload nothing: the paths would be wrong once a user's bundler has taken in the embed.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_, files, { hostType }) => (hostType === "html" ? files : []),
    },
    reportCompressedSize: false,
    license: { fileName: LICENSES },
    rolldownOptions: {
      input: { index: "index.html", embed: "www/embed/main.ts", manual: "www/manual/main.ts" },
      preserveEntrySignatures: "allow-extension",
      output: { entryFileNames: ({ name }) => (name === "embed" ? "embed.js" : "assets/[name]-[hash].js") },
    },
  },
});
