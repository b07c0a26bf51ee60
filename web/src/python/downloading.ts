/** Fetches each part of Python once, and says how far that is. */

import downloads from "virtual:downloads";
import workerUrl from "./worker.ts?worker&url";

/** What every question needs. */
export const CORE = downloads.filter(({ modules }) => !modules.length).map(({ name }) => name);
/** The download that holds each of the other modules. */
export const HOMES = new Map(
  downloads.flatMap(({ name, modules }) => modules.map((each) => [each, name])),
);

const started = new Map<string, Promise<Blob>>();
const received = new Map<string, number>();
let onReceived = () => {};

export async function workerScript(): Promise<string> {
  return (await fetched(workerUrl)).text();
}

/** The named downloads. `listen` hears of the bytes so far, and in all. */
export async function download(
  names: string[],
  listen: (done: number, total: number) => void,
): Promise<Record<string, Blob>> {
  const files = downloads.filter(({ name }) => names.includes(name));
  const sum = (sizes: number[]) => sizes.reduce((a, b) => a + b, 0);
  const total = sum(files.map(({ bytes }) => bytes));
  onReceived = () => listen(sum(files.map(({ url }) => received.get(url) ?? 0)), total);
  if (files.length) onReceived();
  const pairs = files.map(async ({ name, url }) => [name, await fetched(url)]);
  return Object.fromEntries(await Promise.all(pairs));
}

function fetched(url: string): Promise<Blob> {
  const blob = started.get(url) ?? counted(url);
  started.set(url, blob);
  blob.catch(() => started.delete(url));
  return blob;
}

async function counted(url: string): Promise<Blob> {
  // The name holds a hash of the content, so a copy in the cache is never stale.
  let response = await fetch(url, { cache: "force-cache" });
  if (!response.ok) response = await fetch(url, { cache: "reload" });
  if (!response.ok || !response.body) throw new Error(`the site said ${response.status}`);
  const reader = response.body.getReader();
  const chunks: BlobPart[] = [];
  for (let bytes = 0, part = await reader.read(); !part.done; part = await reader.read()) {
    chunks.push(part.value);
    bytes += part.value.length;
    received.set(url, bytes);
    onReceived();
  }
  return new Blob(chunks);
}
