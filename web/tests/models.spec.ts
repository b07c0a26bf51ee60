import { expect } from "@playwright/test";
import { answer, answered, field, host, link, press, test, write } from "./site.ts";

const HITS = `import random

def roll():
    return random.randint(1, 6)

def hits(dice=2, needed=5):
    return sum(roll() >= needed for _ in range(dice))
`;

const REROLL = `def game(rng):
    die = rng.randint(1, 6)
    return die if rng.decide(["keep", "reroll"], seeing=die) == "keep" else rng.randint(1, 6)
`;

const PLOTTING = `import random
import matplotlib.pyplot as plt

totals = []
for _ in range(100_000):
    totals.append(random.randint(1, 4) + random.randint(1, 4))
plt.hist(totals)
plt.show()
`;

test("a model is pasted, set, mended, stopped and kept", async ({ page, site }) => {
  const run = async (code: string) => {
    await write(page, "Model", code);
    await page.keyboard.press("ControlOrMeta+Enter");
  };
  const mean = answer(page).locator(".facts div", { hasText: "Mean" }).locator("dd");
  await page.goto(`${site.url}#model`);
  await answered(page);

  await test.step("parameters become inputs", async () => {
    await run(HITS);
    await expect(mean).toHaveText("0.6667");
    await expect(field(page, "Ask about")).toHaveValue("hits");
    await expect(field(page, "needed")).toHaveAttribute("placeholder", "5");
    await field(page, "dice").fill("9");
    await expect(mean).toHaveText("3.0000");
    await field(page, "needed").fill("2..4");
    await expect(answer(page).locator(".legend li")).toHaveText(
      [2, 3, 4].map((n) => `needed = ${n}`),
    );
  });

  await test.step("other code leaves them behind, and may plot", async () => {
    await run(PLOTTING);
    await expect(mean).toHaveText("5.0000");
    await expect(field(page, "dice")).toHaveCount(0);
  });

  await test.step("a game with choices gets its best play", async () => {
    await run(REROLL);
    await expect(mean).toHaveText("4.2500");
    await expect(answer(page).locator(".legend li")).toHaveText(["keep", "reroll"]);
    await field(page, "Play for").selectOption("min");
    await expect(mean).toHaveText("2.7500");
    await field(page, "Show").selectOption("advice");
    await field(page, "Position").fill("die=5");
    await expect(answer(page)).toContainText(/die = 5.*reroll.*3\.5000/);
  });

  await test.step("another function of that file has no choices", async () => {
    await run(`${REROLL}\ndef once(rng):\n    return rng.randint(1, 6)\n`);
    await answered(page);
    await field(page, "Ask about").selectOption("once");
    await expect(mean).toHaveText("3.5000");
    await expect(field(page, "Play for")).toBeHidden();
  });

  await test.step("an error marks its line", async () => {
    await run(HITS.replace("needed for", "neded for"));
    await expect(page.getByRole("alert")).toContainText("model.py:7: NameError");
    await expect(page.locator(".faulty")).toContainText("neded");
    await run(HITS.replace("roll():", "roll()"));
    await expect(page.locator(".faulty")).toHaveText("def roll()");
  });

  await test.step("what is too large names the command for it", async () => {
    await run("def game(rng):\n    return rng.gauss(0, 1) > 1\n");
    await expect(answer(page).locator(".badge")).toHaveText("Estimate");
    await expect(answer(page).locator(".native pre")).toHaveText("oddsmith run model.py");
    await field(page, "Method").selectOption("exact");
    await run("def game(rng):\n    return tuple(rng.sample(range(100), 9))\n");
    await expect(page.getByRole("alert").locator(".command pre")).toHaveText(
      "oddsmith run model.py --exact",
    );
  });

  await test.step("Python starts again after calls without end", async () => {
    await run("def game(rng):\n    return rng.randint(1, 1) + game(rng)\n");
    await expect(page.getByRole("alert")).toContainText(/call|recurs/i);
    await run(HITS);
    await expect(mean).toHaveText("0.6667");
  });

  await test.step("long work shows its progress", async () => {
    await field(page, "Method").selectOption("simulate");
    await field(page, "Trials").fill("1e10");
    await run(HITS);
    await expect(page.locator(".status")).toContainText(/[1-9][\d,]* of 10,000,000,000 trials/);
    await field(page, "Method").selectOption("");
    await expect(mean).toHaveText("0.6667");
  });

  const endless =
    "def game(rng):\n    n = rng.randint(1, 6)\n    while n:\n        n |= 1\n    return n\n";
  await test.step("Stop ends an endless loop", async () => {
    await run(endless);
    await expect(page.locator(".status .command")).toBeVisible();
    expect(page.workers()).toHaveLength(1);
    await press(page, "Stop");
    await expect(page.locator(".remark")).toContainText(/Stopped.*oddsmith run model.py/);
    await expect.poll(() => page.workers()).toHaveLength(0);
  });

  await test.step("a reload keeps the text, and does not run it again", async () => {
    for (const load of [
      () => page.reload(),
      () => page.goto("about:blank").then(() => page.goto(`${site.url}#model`)),
    ]) {
      await load();
      await expect(field(page, "Model")).toHaveText(endless.replaceAll("\n", ""));
      await expect(page.getByText("Press Run to see the odds.")).toBeVisible();
    }
  });
});

/** Tries each way out from JavaScript, and gives the names of those that were open. */
const ways = (url: string) => `Promise.all(Object.entries({
  fetch: () => fetch("${url}fetch", { mode: "no-cors" }),
  request: () => { const r = new XMLHttpRequest(); r.open("GET", "${url}request", false); r.send() },
  module: () => import("${url}module"),
  font: () => new FontFace("f", "url(${url}font)").load(),
  events: () => new Promise((onopen, onerror) => Object.assign(new EventSource("${url}events"), { onopen, onerror })),
  socket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket("${url.replace("http", "ws")}socket"), { onopen, onerror })),
  worker: () => new Promise((onmessage, onerror) => Object.assign(new Worker("data:text/javascript," +
    "fetch('${url}worker', { mode: 'no-cors' }).then(() => postMessage(1), reportError)"), { onmessage, onerror })),
  page: () => (globalThis.parent ?? globalThis).document.title,
  storage: () => localStorage.length,
  database: () => indexedDB.open("kept"),
  cache: () => caches.keys(),
  files: () => navigator.storage.getDirectory(),
}).map(([name, way]) => Promise.resolve().then(way).then(() => name, () => "")))
  .then((names) => names.filter(Boolean).join())`;

test("a model from a link waits for a click, and has no way out", async ({
  page,
  site,
  browser,
  faults,
}) => {
  const other = await host((_, response) => {
    response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": "text/html" });
    response.end();
  });

  await test.step("outside the sandbox, each of the ways is open", async () => {
    const free = await browser.newPage();
    await free.goto(other.url);
    expect(await free.evaluate(ways(other.url))).toContain(
      "worker,page,storage,database,cache,files",
    );
    for (const way of ["fetch", "request", "module", "font", "events", "socket", "worker"]) {
      expect(other.asked).toContain(`/${way}`);
    }
    await free.close();
    other.asked.length = 0;
  });

  const code = `import js
js.eval(r"""globalThis.open = Promise.all([${ways(other.url)}, ${ways(site.url)}])""")
LEFT = js.eval("typeof globalThis.open.then")

def game(rng):
    return LEFT, rng.randint(1, 2)
`;
  await page.goto(site.url + link("model", { code }));
  for (const again of [() => field(page, "Method").selectOption("exact"), () => page.reload()]) {
    await expect(page.getByRole("note")).toContainText("has not been run");
    await again();
    await page.waitForTimeout(1000);
    expect(page.frames()).toHaveLength(1);
  }

  await press(page, "Run");
  await answered(page);
  await expect(answer(page)).toContainText("function");
  expect(await page.workers()[0]?.evaluate("globalThis.open")).toEqual(["", ""]);
  expect(other.asked).toEqual([]);
  expect(site.asked.filter((path) => !/\/(|assets\/.*|sandbox.html|icon.svg)$/.test(path))).toEqual(
    [],
  );
  faults.length = 0; // Playwright also lists the requests that the browser refused to make

  await test.step("the next question gets another interpreter", async () => {
    await page.getByRole("link", { name: "Waits" }).click();
    await expect(answer(page)).toContainText("passenger");
    await expect.poll(() => page.workers()).toHaveLength(1);
    expect(await page.workers()[0]?.evaluate("typeof globalThis.open")).toBe("undefined");
  });
});
