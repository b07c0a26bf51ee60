import { expect, type Page } from "@playwright/test";
import {
  answer,
  answered,
  copied,
  downloaded,
  field,
  link,
  press,
  shell,
  test,
  write,
} from "./site.ts";

/** What the example that each page opens on asks. */
const OPENINGS = {
  Dice: "oddsmith dice 3d6 'Drop the lowest: 4d6kh3'",
  Cards: "oddsmith deal '24 lands' '4 combo' --size=60 --hand=7 --want='2 to 4 lands and combo'",
  Waits: "oddsmith wait 4 5 5 8 10 20 --waited=3",
  Matches:
    "oddsmith match 'Bruins=0, 2, 8, 4' 'Canucks=1, 3, 1, 0' --best-of=7 --standing=2-2 --prior='2.7, 0.3'",
  Boards: "oddsmith board monopoly",
  Python: "oddsmith run model.py",
};

/** The tables and the facts on the page, as rows of cells. */
function shown(page: Page): Promise<string[][]> {
  return answer(page).evaluate((article) => {
    const texts = (cells: Iterable<Element>) => [...cells].map((cell) => cell.textContent);
    return [
      ...[...article.querySelectorAll("tr")].map((row) =>
        texts(row.querySelectorAll("th, td:not(.bar)")),
      ),
      ...[...article.querySelectorAll(".facts div")].map((fact) => [
        texts(fact.children).join(": "),
      ]),
    ];
  });
}

/** The same, from Markdown. */
function printed(markdown: string): string[][] {
  const lines = markdown
    .split("\n")
    .filter((line) => /^[|-] /.test(line) && !/^\| (:--|--:) /.test(line));
  const rows = lines.map((line) =>
    line[0] === "|" ? line.slice(2, -2).split(" | ") : [line.slice(2)],
  );
  return rows.map((cells) => cells.map((cell) => cell.replace(/\\(.)/g, "$1")));
}

/** Holds the page against the command that it shows, and gives that command. */
async function agrees(page: Page): Promise<string> {
  await answered(page);
  await page.getByText("The same on the command line").click();
  const command = await page.locator(".command pre").innerText();
  const files: Record<string, Buffer> = {};
  for (const name of await page.locator(".command .download").allInnerTexts()) {
    files[name] = await downloaded(page, name);
  }
  const markdown = shell(`${command} --format markdown`, files).replace(", compiled)", ", python)");
  expect(await copied(page, "Copy as Markdown"), command).toBe(markdown);
  expect(await shown(page), command).toEqual(printed(markdown));
  expect(await page.getByRole("img", { name: /^Chart/ }).count(), command).toBeGreaterThan(0);
  return command;
}

test("every example of every page has the command line's figures", async ({ page, site }) => {
  await page.goto(site.url);
  for (const [title, opening] of Object.entries(OPENINGS)) {
    await page.getByRole("link", { name: title }).click();
    await expect(page.getByRole("link", { name: title })).toHaveAttribute("aria-current", "page");
    expect(await agrees(page)).toBe(opening);
    expect(site.asked.join(), `${title} opens on no spare download`).not.toMatch(
      /seldom|rich|flint/,
    );
    for (const example of (await page.locator(".chips button").all()).slice(1)) {
      await example.click();
      await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
      await agrees(page);
    }
  }

  await test.step("a board's own rules", async () => {
    await page.getByRole("link", { name: "Boards" }).click();
    await answered(page);
    await field(page, "Board").selectOption("own");
    await expect(field(page, "Rule file")).toContainText("Monopoly");
    await answered(page);
    await expect(page.locator(".command pre")).toHaveText("oddsmith board board.toml");
    await write(page, "Rule file", 'name = "Mine"\ndice = two');
    await expect(page.locator(".faulty")).toHaveText("dice = two");
  });
});

test("several rolls share a chart, which can be read three ways and saved", async ({
  page,
  site,
}) => {
  await page.goto(site.url + link("dice", { rolls: "d4\n=Two: 2d2" }));
  await answered(page);
  await expect(page.locator(".legend li")).toHaveText(["d4", "=Two"]);
  const chart = page.getByRole("img", { name: /^Chart/ });
  const readings = {
    Exactly: ["25.0000%", "50.0000%"],
    "At least": ["50.0000%", "75.0000%"],
    "At most": ["75.0000%", "75.0000%"],
  };
  for (const [reading, [one, two]] of Object.entries(readings)) {
    await field(page, reading).check();
    const three = await chart.getByText("3", { exact: true }).boundingBox();
    await page.mouse.move(three?.x ?? 0, (three?.y ?? 0) - 60);
    await expect(chart.locator('[aria-label="tip"]')).toContainText(`3d4: ${one}=Two: ${two}`);
  }

  expect(String(await downloaded(page, "CSV"))).toBe(
    shell("oddsmith dice d4 '=Two: 2d2' --format csv"),
  );
  expect(String(await downloaded(page, "SVG"))).toMatch(/^<svg.*>=Two<.*Chance of this or less/s);
  const png = await downloaded(page, "PNG");
  expect(png.subarray(1, 4).toString()).toBe("PNG");
  expect(png.length).toBeGreaterThan(20_000);

  await test.step("small dice need neither NumPy nor FLINT, and large ones fetch them", async () => {
    const heavy = () => site.asked.flatMap((path) => /numpy|flint|engines/.exec(path) ?? []);
    await write(page, "Rolls", "4d6kh3 + d20\n8d6");
    await answered(page);
    await field(page, "Show fractions").check();
    await answered(page);
    expect(heavy()).toEqual([]);
    await field(page, "Show fractions").uncheck();
    await write(page, "Rolls", "300d20");
    await agrees(page);
    expect(heavy()).toEqual(["numpy"]);
    await field(page, "Show fractions").check();
    await agrees(page);
    expect(heavy()).toEqual(["numpy", "flint"]);
  });

  await test.step("an error marks its line or its field", async () => {
    await write(page, "Rolls", "d6\n\n3d6 +* 2\nd8");
    await press(page, "Calculate");
    await expect(page.getByRole("alert")).toContainText("expected a number");
    await expect(page.locator(".faulty")).toHaveText("3d6 +* 2");
    await page.getByRole("link", { name: "Cards" }).click();
    await write(page, "Deck", "4 aces\nkings");
    await expect(page.locator(".faulty")).toHaveText("kings");
    await field(page, "Cards in the hand").fill("five");
    await expect(page.getByRole("alert")).toContainText(/^Cards in the hand: 'five'/);
    await expect(field(page, "Cards in the hand")).toHaveAttribute("aria-invalid", "true");
  });
});
