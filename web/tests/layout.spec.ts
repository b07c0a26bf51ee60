import { expect } from "@playwright/test";
import { answer, answered, field, test } from "./site.ts";

test.use({ viewport: { width: 360, height: 700 }, colorScheme: "dark" });

test("a phone's keyboard alone can ask, before Python is there", async ({ page, site }) => {
  const { promise: cut, resolve: cutOff } = withResolvers();
  await page.route("**/wasm-*.bin", (route) => cut.then(() => route.abort()));
  await page.goto(site.url);
  await expect(page.locator(".status")).toContainText(/Loading Python….* of \d+\.\d MB/);

  const tabTo = async (target: ReturnType<typeof field>) => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      if (await target.evaluate((element) => element === document.activeElement)) return;
    }
    throw new Error(`Tab never reaches ${target}.`);
  };
  await tabTo(field(page, "Rolls"));
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("2d10");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("progressbar")).toBeVisible();

  await test.step("a download that fails can be tried again", async () => {
    cutOff();
    await expect(page.getByRole("alert")).toContainText("Python could not be loaded");
    await page.unroute("**/wasm-*.bin");
    await tabTo(page.getByRole("button", { name: "Calculate" }));
    await page.keyboard.press("Enter");
    await expect(answer(page).getByRole("heading", { level: 2 })).toHaveText("2d10");
  });

  await tabTo(field(page, "Exactly"));
  await page.keyboard.press("ArrowRight");
  await expect(answer(page)).toContainText("Chance of this or more");

  await test.step("the chart follows light and dark", async () => {
    const chart = page.getByRole("img", { name: /^Chart/ });
    await expect(chart).toHaveCSS("color", "rgb(230, 233, 236)");
    await page.emulateMedia({ colorScheme: "light" });
    await expect(chart).toHaveCSS("color", "rgb(28, 33, 39)");
  });

  await test.step("no page is wider than the phone, and the editor is no trap", async () => {
    for (const name of ["Cards", "Waits", "Matches", "Boards", "Python"]) {
      await page.getByRole("link", { name }).press("Enter");
      await expect(page.getByRole("link", { name })).toHaveAttribute("aria-current", "page");
      await answered(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
    await tabTo(field(page, "Model"));
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    await expect(field(page, "Ask about")).toBeFocused();
  });

  await test.step("the examples, which lie under the answer, are one press away", async () => {
    await tabTo(page.getByRole("button", { name: "Examples" }));
    await page.keyboard.press("Enter");
    await expect(page.locator(".chips button").first()).toBeFocused();
    await expect(page.locator(".chips button").first()).toBeInViewport();
  });
});

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
