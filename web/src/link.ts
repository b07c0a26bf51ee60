/**
 * A question as the fragment of an address: `#VERSION/PAGE/DATA`.
 *
 * DATA is a JSON object of the page's filled fields, all of them text, compressed as zlib and
 * written in URL-safe base64. zlib's checksum tells a link that was cut short from another question.
 */

import format from "./link-format.json" with { type: "json" };

export type PageName = keyof typeof format.pages;
/** What is in each field. One that is empty may be absent. */
export type Values = Partial<Record<string, string>>;

export interface Link {
  page: PageName;
  /** Absent in a plain `#dice`, which opens the page as it was left. */
  values?: Values;
}

export class BrokenLink extends Error {}

const MOST_CHARACTERS = 1_000_000;
const DAMAGED = "This link is damaged, perhaps cut short when it was copied. Ask for it again.";
const NEWER = "This link was made by a newer oddsmith than this site has.";

export async function writeLink(page: PageName, values: Values): Promise<string> {
  const filled = format.pages[page].flatMap((name) => (values[name] ? [[name, values[name]]] : []));
  const text = new Blob([JSON.stringify(Object.fromEntries(filled))]);
  const packed = new Response(text.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${format.version}/${page}/${data}`;
}

export async function readLink(fragment: string): Promise<Link> {
  const text = fragment.slice(1) || "dice";
  if (isPage(text)) return { page: text };
  const [, version, page = "", data = ""] = /^([1-9]\d*)\/(\w+)\/(.*)$/.exec(text) ?? [];
  if (!version) throw new BrokenLink(DAMAGED);
  if (Number(version) > format.version) throw new BrokenLink(NEWER);
  const values: unknown = await unpacked(data).catch(() => undefined);
  if (!isPage(page) || !isValues(values)) throw new BrokenLink(DAMAGED);
  // To pass over a field would be to answer another question.
  if (Object.keys(values).some((name) => !format.pages[page].includes(name))) {
    throw new BrokenLink(NEWER);
  }
  return { page, values };
}

export function isValues(values: unknown): values is Values {
  const isObject = typeof values === "object" && values !== null && !Array.isArray(values);
  return isObject && Object.values(values).every((value) => typeof value === "string");
}

function isPage(name: string): name is PageName {
  return Object.hasOwn(format.pages, name);
}

async function unpacked(data: string): Promise<unknown> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    text += part.value;
    if (text.length > MOST_CHARACTERS) throw new Error("The link holds too much.");
  }
  return JSON.parse(text);
}
