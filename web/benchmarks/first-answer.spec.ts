/** Prints each page's bytes and its time to the first answer, in a new profile and in a used one. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, test } from "@playwright/test";
import { hostSite, PAGE_NAMES, type Site } from "../tests/site.ts";

const ROUNDS = 3;
const LINE = { latency: 30, downloadThroughput: 20e6 / 8, uploadThroughput: -1, offline: false };

/** Starts the browser on this profile, and opens the page. Gives megabytes and two times. */
async function visit(site: Site, name: string, profile: string): Promise<number[]> {
  const context = await chromium.launchPersistentContext(profile);
  const page = await context.newPage();
  await (await context.newCDPSession(page)).send("Network.emulateNetworkConditions", LINE);
  const secondsUntil = async (selector: string) => {
    const time = await page.waitForFunction(
      (wanted) => document.querySelector(wanted) && performance.now(),
      selector,
    );
    return Number(await time.jsonValue()) / 1000;
  };
  site.sizes.length = 0;
  await page.goto(`${site.url}#${name}`, { waitUntil: "commit" });
  const times = [await secondsUntil("form"), await secondsUntil(".answer figure svg")];
  await context.close();
  return [site.sizes.reduce((a, b) => a + b, 0) / 1e6, ...times];
}

test("bytes and time to the first answer", async () => {
  test.setTimeout(0);
  const site = await hostSite();
  console.log("| Page | Cold, MB | Form, s | Answer, s | Warm, MB | Form, s | Answer, s |");
  console.log("|:--|--:|--:|--:|--:|--:|--:|");
  for (const [title, name] of Object.entries(PAGE_NAMES)) {
    const rounds: number[][] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const profile = mkdtempSync(join(tmpdir(), "profile-"));
      rounds.push([...(await visit(site, name, profile)), ...(await visit(site, name, profile))]);
      rmSync(profile, { recursive: true });
    }
    const medians = rounds[0]?.map((_, column) => {
      const sorted = rounds.map((round) => round[column] ?? 0).sort((a, b) => a - b);
      return sorted[ROUNDS >> 1]?.toFixed(1);
    });
    console.log(`| ${title} | ${medians?.join(" | ")} |`);
  }
});
