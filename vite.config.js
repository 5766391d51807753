import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  publicDir: "www/public",
  worker: { format: "es" },
  build: {
    target: ["chrome111", "firefox115", "safari16.4"],
    // The Content-Security-Policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
  },
});
