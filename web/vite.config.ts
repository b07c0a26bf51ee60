import { defineConfig } from "vite";
import { python } from "./build/python.ts";

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [python()],
  worker: { format: "es", rolldownOptions: { external: [/^node:/, "ws"] } },
  build: {
    outDir: "../site",
    emptyOutDir: true,
    reportCompressedSize: false,
    rolldownOptions: { checks: { pluginTimings: false } },
    license: { fileName: "licences.txt" },
  },
  preview: { host: "127.0.0.1", port: 8000 },
});
