import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** KaTeX lists each font in three formats, and every webview reads the first. */
const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform: (css, id) =>
    id.endsWith("katex.min.css")
      ? css.replace(/,url\([^)]+\.(woff|ttf)\) format\([^)]+\)/g, "")
      : null,
};

export default defineConfig({
  plugins: [react(), woff2Only],
  build: {
    // The content security policy allows no font in a data URL.
    assetsInlineLimit: 0,
    // The files come from this machine, so half a megabyte costs little.
    chunkSizeWarningLimit: 700,
    // React's directives, such as "use client", mean nothing in a plain bundle.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  // `npx vite ui` reloads as you edit, against a running `scientific-agent serve`.
  server: { proxy: { "/api": { target: "http://127.0.0.1:8000", changeOrigin: false } } },
});
