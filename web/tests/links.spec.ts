import { expect } from "@playwright/test";
import kept from "./links-1.json" with { type: "json" };
import { answer, answered, copied, field, link, press, test, watch, write } from "./site.ts";

test("a link opens the same answer in a fresh profile", async ({ page, site, browser }) => {
  await page.goto(site.url);
  await write(page, "Rolls", "Żółw 🐢: Nd8\nd20 # ?&%");
  await page.getByText("More options").click();
  await field(page, "Variables").fill("N=3");
  await answered(page);
  await field(page, "At most").check();
  const url = await copied(page, "Copy link");
  expect(url).toBe(page.url());

  const profile = await browser.newContext();
  const faults = watch(profile, site);
  const fresh = await profile.newPage();
  await fresh.goto(url);
  await expect(answer(fresh)).toContainText("Chance of this or less");
  expect(await answer(fresh).innerText()).toBe(await answer(page).innerText());
  await profile.close();
  expect(faults).toEqual([]);

  await test.step("typed work outlives an example, and the editing of it", async () => {
    await press(page, "Exploding dice");
    await expect(field(page, "Rolls")).toHaveText("3d6!");
    await write(page, "Rolls", "d12");
    await page.getByText("Your earlier work").click();
    await page.getByRole("button", { name: /^Żółw/ }).click();
    await expect(field(page, "Variables")).toHaveValue("N=3");
    await page.goBack();
    await expect(field(page, "Rolls")).toHaveText("d12");
  });
});

test("links of version 1 keep their answers, and names in links stay text", async ({
  page,
  site,
}) => {
  for (const { fragment, shows } of kept) {
    await page.goto(site.url + fragment);
    if (fragment.startsWith("#1/model/")) await press(page, "Run");
    await expect(answer(page)).toContainText(shows);
  }

  const name = "<img src=x onerror=alert(1)>";
  const questions = {
    dice: { rolls: `${name}: d6\n</text></svg><script>alert(2)</script>: d4` },
    deal: { deck: `4 ${name}`, size: "40" },
    match: { first: name, first_goals: "1", second: "--format=html", second_goals: "2" },
    model: { code: `def game(rng):\n    return rng.choice(["${name}", "b"])\n` },
  };
  for (const [where, values] of Object.entries(questions)) {
    await page.goto(site.url + link(where, values));
    await expect(page.locator(`.bench.${where}`)).toBeVisible();
    if (where === "model") await press(page, "Run");
    await expect(answer(page).locator("figure").first()).toContainText(name);
    await expect(page.locator("main img, main script")).toHaveCount(0);
  }
  await page.goto(site.url + link("wait", { times: name }));
  await expect(page.getByRole("alert")).toContainText("'<img' is not a gap");
});

test("a broken link says so, and leaves the site and its saved work whole", async ({
  page,
  site,
}) => {
  const whole = link("dice", { rolls: "3d6 + 2d8 + 14" });
  const broken: [string, string][] = [
    [whole.slice(0, -3), "damaged"],
    [whole.replace(/.(.{9})$/, "A$1"), "damaged"],
    ["#1/dice/%%%", "damaged"],
    ["#<img src=x onerror=alert(1)>", "damaged"],
    ["#constructor", "damaged"],
    [link("__proto__", {}), "damaged"],
    [link("dice", ["3d6"]), "damaged"],
    [link("dice", { rolls: 3 }), "damaged"],
    [link("dice", { rolls: "d6\n".repeat(1e6) }), "damaged"],
    [link("dice", { rolls: "d6", code: "import js" }), "newer"],
    [whole.replace("#1", "#2"), "newer"],
  ];
  await page.route("**/*.bin", () => {});
  await page.goto(site.url);
  await write(page, "Rolls", "Mine: 7d7");
  for (const [fragment, word] of broken) {
    await page.goto(`${site.url}#wait`);
    await expect(field(page, "Waited already")).toBeVisible();
    await page.goto(site.url + fragment);
    await expect(page.getByRole("alert"), fragment.slice(0, 50)).toContainText(word);
    await expect(field(page, "Rolls")).toHaveText("Mine: 7d7");
  }
});
