import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const chromium = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  )
  .find(existsSync);
if (!chromium) throw new Error("The site's tests need Chromium. Install it, and put it on PATH.");

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 60_000,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium },
  },
});
