/** Serves the built site as the plainest host would, and reads its pages as a person would. */

import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { deflateSync } from "node:zlib";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";

/** The name of each page, by the title of its tab. */
export const PAGE_NAMES = {
  Dice: "dice",
  Python: "model",
  Cards: "deal",
  Boards: "board",
  Matches: "match",
  Waits: "wait",
};

const SUB_PATH = "/some/folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export interface Host {
  url: string;
  server: Server;
  /** The path of each request so far. */
  asked: string[];
}

export async function host(listener: RequestListener): Promise<Host> {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? "");
    listener(request, response);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, server, asked };
}

export interface Site extends Host {
  /** The bytes of each file that it has sent. */
  sizes: number[];
}

/** The site under a sub-path, with no header but the content's type. */
export async function hostSite(): Promise<Site> {
  const sizes: number[] = [];
  const site = await host(async ({ url = "" }, response) => {
    const file =
      (url.startsWith(SUB_PATH) ? url.slice(SUB_PATH.length) : "outside") || "index.html";
    const content = await readFile(join("../site", file)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, {
      "Content-Type": TYPES[extname(file)] ?? "application/octet-stream",
    });
    response.end(content);
    sizes.push(content?.length ?? 0);
  });
  return { ...site, sizes, url: new URL(SUB_PATH, site.url).href };
}

/** Lists what no page may do: raise, open a dialog, miss a file, or leave the site. */
export function watch(context: BrowserContext, site: Host): string[] {
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(`raised ${error.error()}`));
  context.on("dialog", (dialog) => {
    faults.push(`opened a dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  context.on(
    "response",
    (response) => response.status() < 400 || faults.push(`missed ${response.url()}`),
  );
  context.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(site.url) && !/^(blob|data):/.test(url)) faults.push(`asked for ${url}`);
  });
  return faults;
}

export const test = base.extend<{ site: Host; faults: string[] }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the fixtures from the pattern
  site: async ({}, use) => {
    const site = await hostSite();
    await use(site);
    site.server.close();
  },
  faults: [
    async ({ context, site }, use) => {
      const faults = watch(context, site);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** A link of version 1, written without the site's own code. */
export function link(page: string, values: unknown): string {
  return `#1/${page}/${deflateSync(JSON.stringify(values)).toString("base64url")}`;
}

export const answer = (page: Page) => page.locator(".answer:not(.stale) article");
export const press = (page: Page, name: string) =>
  page.getByRole("button", { name, exact: true }).click();
export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });

export async function answered(page: Page): Promise<void> {
  await expect(answer(page).or(page.locator(".failure"))).toBeVisible();
  expect(await page.locator(".failure").allInnerTexts()).toEqual([]);
}

export async function write(page: Page, label: string, text: string): Promise<void> {
  await page.getByRole("textbox", { name: label, exact: true }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function copied(page: Page, name: string): Promise<string> {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await press(page, name);
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  return read();
}

export async function downloaded(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, `Download ${name}`),
  ]);
  return readFileSync(await download.path());
}

/** What a shell prints for a command, beside these files. */
export function shell(command: string, files: Record<string, Buffer> = {}): string {
  const cwd = mkdtempSync(join(tmpdir(), "oddsmith-"));
  const PATH = resolve("../.venv/bin") + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, PYTHONPATH: resolve("../src") };
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
    return execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
