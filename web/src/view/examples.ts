/** The menu of a page's examples and of the reader's own earlier work; and the page's help. */

import { type Draft, drafts } from "../drafts.ts";
import type { Values } from "../link.ts";
import type { Page } from "../pages/page.ts";
import { button, el, fill } from "./dom.ts";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function examplesView(
  page: Page,
  open: (values: Values, began?: number) => void,
): HTMLElement {
  const item = (label: string, action: () => void) => el("li", {}, button(label, action, "link"));
  const own = (draft: Draft) =>
    item(`${opening(page, draft.values)} (${WHEN.format(draft.began)})`, () =>
      open(draft.values, draft.began),
    );
  const list = el("ul", { className: "links" });
  const earlier = el("details", {}, el("summary", {}, "Your earlier work"), list);
  earlier.ontoggle = () => {
    const kept = drafts(page.name).map(own);
    fill(
      list,
      ...(kept.length ? kept : [el("li", {}, "What you type on this page will be kept here.")]),
    );
  };
  const help = page.help.flatMap(([text, meaning]) => [
    el("dt", {}, el("code", {}, text)),
    el("dd", {}, meaning),
  ]);
  return el(
    "aside",
    { ariaLabel: "Examples and help" },
    el("h2", { className: "label" }, "Examples"),
    el(
      "ul",
      { className: "chips" },
      ...page.examples.map(({ title, values }) =>
        el(
          "li",
          {},
          button(title, () => open(values)),
        ),
      ),
    ),
    help.length > 0 &&
      el(
        "details",
        { open: true },
        el("summary", {}, "How to write it"),
        el("dl", { className: "help" }, ...help),
      ),
    earlier,
  );
}

function opening(page: Page, values: Values): string {
  const text = page.fields.map(({ name }) => values[name] ?? "").join(" ");
  return (
    text
      .replace(/^(import|from) .*$|"""/gm, "")
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, 40) || "Empty"
  );
}
