/** Puts Python, its libraries and oddsmith into the site, each as one compressed download. */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadPyodide, version } from "pyodide";
import type { Plugin } from "vite";
import libraries from "./libraries.json" with { type: "json" };

const MODULE = "virtual:downloads";
const PACKAGE = "../src/oddsmith";
const CACHE = ".cache";
const PACKER = readFileSync("build/pack.py", "utf8");
const PLATFORM = [
  "--platform=pyemscripten_2026_0_wasm32",
  "--python-version=3.14",
  "--ignore-requires-python",
];

/** Provides the module "virtual:downloads", with the address and the size of each download. */
export function python(): Plugin {
  return {
    name: "python",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : null),
    async load(id) {
      if (id !== `\0${MODULE}`) return null;
      const entries = Object.entries(await downloads()).map(([name, source]) => {
        // Not ".gz", which some hosts would unpack on the way.
        const file = this.emitFile({ type: "asset", name: `${name}.bin`, source });
        return `${name}: { url: import.meta.ROLLUP_FILE_URL_${file}, bytes: ${source.length} }`;
      });
      return `export default { ${entries.join(", ")} };`;
    },
  };
}

async function downloads(): Promise<Record<string, Uint8Array>> {
  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  pyodide.runPython(PACKER);
  pyodide.FS.mkdir("/folder");

  function packed(call: string): Uint8Array {
    pyodide.runPython(call);
    return pyodide.FS.readFile("/packed");
  }

  function folder(path: string, prefix: string, withSource: boolean): Uint8Array {
    pyodide.mountNodeFS("/folder", path);
    const archive = packed(`pack_folder("/folder", "${prefix}", "/packed", ${+withSource})`);
    pyodide.FS.unmount("/folder");
    return archive;
  }

  function library(wheels: string[]): Uint8Array {
    const target = mkdtempSync(join(tmpdir(), "oddsmith-"));
    const options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", ...PLATFORM];
    const pip = ["-m", "pip", "install", `--target=${target}`, ...options, ...wheels];
    try {
      execFileSync("../.venv/bin/python", pip, { stdio: "inherit" });
      return folder(target, "", false);
    } finally {
      rmSync(target, { recursive: true });
    }
  }

  const own = (name: string, file: string) =>
    cached(name, file, () => readFileSync(`node_modules/pyodide/${file}`));
  return Object.fromEntries([
    own("wasm", "pyodide.asm.wasm"),
    own("loader", "pyodide.asm.mjs"),
    cached("stdlib", "", () => packed('pack_standard_library("/packed")')),
    // The exact engine reads the source of the models that boards and card games are made of.
    cached("oddsmith", contentOf(PACKAGE), () => folder(PACKAGE, "oddsmith/", true)),
    ...Object.entries(libraries).map(([name, wheels]) =>
      cached(name, wheels.join(), () => library(wheels)),
    ),
  ]);
}

/** A download under its name. It is made again only when what it is made `from` has changed. */
function cached(name: string, from: string, make: () => Uint8Array): [string, Uint8Array] {
  const key = createHash("sha256").update([from, version, PACKER].join()).digest("hex");
  const folder = join(CACHE, name);
  if (!existsSync(join(folder, key))) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, key), gzipSync(make(), { level: 9 }));
  }
  return [name, readFileSync(join(folder, key))];
}

function contentOf(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".pyc"))
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => path + readFileSync(path, "utf8"))
    .join();
}
