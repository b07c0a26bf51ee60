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
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadPyodide, version } from "pyodide";
import type { Plugin } from "vite";
import plan from "./downloads.json" with { type: "json" };

const MODULE = "virtual:downloads";
const PACKAGE = "../src/oddsmith";
const RUNTIME = { wasm: "pyodide.asm.wasm", loader: "pyodide.asm.mjs" };
const CACHE = ".cache";
const PACKER = readFileSync("build/pack.py", "utf8");
const PLATFORM = [
  "--platform=pyemscripten_2026_0_wasm32",
  "--python-version=3.14",
  "--ignore-requires-python",
];

interface Download {
  name: string;
  content: Uint8Array;
  /** The imports that call for it. One with none is needed from the start. */
  modules: string[];
}

/** Provides the module "virtual:downloads", which lists them. */
export function python(): Plugin {
  return {
    name: "python",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : null),
    async load(id) {
      if (id !== `\0${MODULE}`) return null;
      const entries = (await downloads()).map(({ name, content, modules }) => {
        // Not ".gz", which some hosts would unpack on the way.
        const file = this.emitFile({ type: "asset", name: `${name}.bin`, source: content });
        const known = JSON.stringify({ name, modules, bytes: content.length });
        return `{ ...${known}, url: import.meta.ROLLUP_FILE_URL_${file} }`;
      });
      return `export default [${entries.join()}];`;
    },
  };
}

async function downloads(): Promise<Download[]> {
  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  pyodide.runPython(PACKER);

  function packed(packer: string, ...given: unknown[]): Uint8Array {
    pyodide.globals.get(packer)("/packed", ...given.map((each) => pyodide.toPy(each)));
    return pyodide.FS.readFile("/packed");
  }

  function mounted(folder: string): string {
    const place = `/${basename(folder)}`;
    pyodide.mountNodeFS(place, folder);
    return place;
  }

  function library(wheels: string[]): Uint8Array {
    const folder = mkdtempSync(join(tmpdir(), "wheels-"));
    const options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", ...PLATFORM];
    const pip = ["-m", "pip", "install", `--target=${folder}`, ...options, ...wheels];
    try {
      execFileSync("../.venv/bin/python", pip, { stdio: "inherit" });
      return packed("pack_wheels", mounted(folder));
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  /** A download for each of the parts of `whole`, and one for all the rest. */
  function split(
    whole: "oddsmith" | "stdlib",
    from: string,
    packer: string,
    ...given: string[]
  ): Download[] {
    const parts = Object.entries<string[]>(plan[whole]);
    const prefix = whole === "stdlib" ? "" : `${whole}.`;
    const one = (name: string, modules: string[], inside: boolean) => ({
      name,
      content: cached(name, modules + from, () => packed(packer, modules, inside, ...given)),
      modules: inside ? modules.map((module) => prefix + module) : [],
    });
    return [
      one(
        whole,
        parts.flatMap(([, modules]) => modules),
        false,
      ),
      ...parts.map(([name, modules]) => one(name, modules, true)),
    ];
  }

  return [
    ...Object.entries(RUNTIME).map(([name, file]) => ({
      name,
      content: cached(name, file, () => readFileSync(`node_modules/pyodide/${file}`)),
      modules: [],
    })),
    ...split("stdlib", "", "pack_standard_library"),
    ...split("oddsmith", contentOf(PACKAGE), "pack_oddsmith", mounted(PACKAGE)),
    ...Object.entries(plan.wheels).map(([name, wheels]) => ({
      name,
      content: cached(name, wheels.join(), () => library(wheels)),
      modules: name === "typer" ? [] : [name],
    })),
  ];
}

/** What `make` gives, compressed. It is made again only when what it is made `from` has changed. */
function cached(name: string, from: string, make: () => Uint8Array): Uint8Array {
  const key = createHash("sha256").update([from, version, PACKER].join()).digest("hex");
  const folder = join(CACHE, name);
  if (!existsSync(join(folder, key))) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, key), gzipSync(make(), { level: 9 }));
  }
  return readFileSync(join(folder, key));
}

function contentOf(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".pyc"))
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => path + readFileSync(path, "utf8"))
    .join();
}
