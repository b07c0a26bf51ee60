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
  projects: ["tests", "benchmarks"].map((name) => ({ name, testDir: name })),
  workers: 1,
  reporter: "list",
  // No test is timed. These only end one that hangs, so they leave room for a slow, busy machine.
  timeout: 900_000,
  expect: { timeout: 120_000 },
  maxFailures: 2,
  use: {
    actionTimeout: 120_000,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium },
  },
});
