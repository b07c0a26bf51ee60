/** Runs Python, inside the sandbox. It can fetch nothing, so the page sends all that it needs. */

import { unzipSync } from "fflate";
import { type Lockfile, loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import type { Reply, Request } from "./messages.ts";

const SITE_PACKAGES = "/lib/python3.14/site-packages";

let python: PyodideAPI | undefined;

self.onmessage = ({ ports: [port] }) => {
  if (!port) return;
  const send = (reply: Reply) => port.postMessage(reply);
  port.onmessage = ({ data }: MessageEvent<Request>) =>
    respond(data, send).catch((error) =>
      send({ type: "crash", message: String(error.message ?? error.name ?? error) }),
    );
};

async function respond({ downloads, ...request }: Request, send: (reply: Reply) => void) {
  const { wasm, loader, stdlib, ...libraries } = downloads;
  const archives = Object.values(libraries).map((blob) => unpacked(blob).arrayBuffer());
  if (wasm && loader && stdlib) python = await start(wasm, loader, stdlib);
  if (!python) throw new Error("Python has not been started.");
  for (const archive of await Promise.all(archives)) install(python, archive);
  if (archives.length) python.runPython("__import__('sys').path_importer_cache.clear()");
  const requests = python.pyimport("oddsmith.browser.requests");
  send({ type: "started" });
  requests.respond(JSON.stringify(request), (reply: string) => send(JSON.parse(reply)));
}

async function start(wasm: Blob, loader: Blob, stdlib: Blob): Promise<PyodideAPI> {
  // Pyodide takes these two files by no way but fetch().
  const realFetch = fetch;
  globalThis.fetch = async (url) =>
    String(url).endsWith(".wasm") ? unpacked(wasm, "application/wasm") : unpacked(stdlib);
  const script = URL.createObjectURL(await unpacked(loader, "text/javascript").blob());
  try {
    return await loadPyodide({
      indexURL: "sandbox://python/",
      packageBaseUrl: "sandbox://python/",
      createPyodideModule: (await import(/* @vite-ignore */ script)).default,
      lockFileContents: { info, packages: {} } as Lockfile,
      stdin: () => null,
    });
  } finally {
    globalThis.fetch = realFetch;
  }
}

function unpacked(blob: Blob, type = "application/zip"): Response {
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

function install({ FS }: PyodideAPI, archive: ArrayBuffer): void {
  for (const [name, content] of Object.entries(unzipSync(new Uint8Array(archive)))) {
    const path = `${SITE_PACKAGES}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content);
  }
}
