/** An answer or a failure, and the command that gives it. */

import { typed } from "../pages/page.ts";
import type { Answer, Command, Table } from "../python/messages.ts";
import { button, copyButton, el, save } from "./dom.ts";
import { asRead, type Drawing, figures, type Reading } from "./figures.ts";

export interface Context extends Reading {
  command: Command;
  drawing: Drawing;
  factsLast?: boolean;
  link(): Promise<string>;
  /** Aborts when the answer leaves the page. */
  signal: AbortSignal;
}

export function answerView(answer: Answer, context: Context): HTMLElement {
  const { diagrams, facts, notes } = answer;
  const fact = ([label, text]: [string, string]) =>
    el(
      "div",
      { className: text.length > 32 || text.endsWith(".") ? "long" : "" },
      el("dt", {}, label),
      el("dd", {}, text),
    );
  // A fact whose label is a mere sign explains that sign in the tables.
  const { first, last } = Object.groupBy(facts, ([label]) =>
    context.factsLast || /^\W$/.test(label) ? "last" : "first",
  );
  const stated = (some?: Answer["facts"]) =>
    some && el("dl", { className: "facts" }, ...some.map(fact));
  return el(
    "article",
    {},
    heading(answer.title, context.command),
    standing(answer),
    stated(first),
    diagrams.length > 0 && figures(diagrams, context.drawing, context, context.signal),
    notes.length > 0 &&
      el(
        "ul",
        { className: "notes", ariaLabel: "Notes" },
        ...notes.map((note) => el("li", {}, note)),
      ),
    answer.too_large && el("div", { className: "remark" }, tooLargeView(context.command)),
    sharing(answer, context),
    ...answer.tables.map(tableView),
    stated(last),
    !answer.too_large &&
      el(
        "details",
        {},
        el("summary", {}, "The same on the command line"),
        commandView(context.command),
      ),
  );
}

/** A script's title quotes its loop between backticks. */
function heading(title: string, command: Command): HTMLElement {
  const [, before = title, code, after] =
    (command.arguments[0] === "run" && /^(.*?)`(.*)`(.*)$/.exec(title)) || [];
  return el("h2", {}, before, code && el("code", {}, code), after);
}

/** How far to trust the answer, with the first word of that as a badge. */
function standing({ exact, subtitle }: Answer): HTMLElement {
  const [opening = "", word] = (exact ? /^(Exact)\b[.,;]?/ : /^(Estimate)\b/).exec(subtitle) ?? [];
  const label = word ?? (exact ? "" : "Estimate");
  const badge = label && el("span", { className: exact ? "badge exact" : "badge" }, label);
  return el("p", { className: "standing" }, badge, " ", subtitle.slice(opening.length));
}

function sharing(answer: Answer, { drawing, view, link }: Context): HTMLElement {
  const name =
    answer.title
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 50)
      .toLowerCase() || "odds";
  const shown = () => asRead(answer.diagrams, view());
  const download = (kind: string, make: () => Blob | Promise<Blob>) => {
    const element = button(
      kind,
      async () => save(`${name}.${kind.toLowerCase()}`, await make()),
      "download",
    );
    element.ariaLabel = `Download ${kind}`;
    return element;
  };
  return el(
    "div",
    { className: "actions" },
    copyButton("Copy link", link),
    copyButton("Copy as Markdown", () => answer.markdown),
    download("CSV", () => new Blob([answer.csv], { type: "text/csv" })),
    answer.diagrams.length > 0 && download("PNG", () => drawing.asPng(answer, shown())),
    answer.diagrams.length > 0 && download("SVG", () => drawing.asSvg(answer, shown())),
  );
}

function tableView({ title, columns, cells, bars }: Table): HTMLElement {
  const row = (texts: string[], shares?: (number | null)[]) =>
    el(
      "tr",
      {},
      ...columns.flatMap(({ kind, bar }, i) => {
        const className = kind === "text" ? "" : "number";
        const cell = shares
          ? el("td", { className }, texts[i])
          : el("th", { className, scope: "col" }, texts[i]);
        if (!bar) return cell;
        const drawn = el("span");
        drawn.style.width = `${100 * (shares?.[i] ?? 0)}%`;
        return [cell, el("td", { className: "bar", ariaHidden: "true" }, drawn)];
      }),
    );
  const table = el(
    "table",
    {},
    el("thead", {}, row(columns.map((column) => column.title))),
    el("tbody", {}, ...cells.map((texts, i) => row(texts, bars[i]))),
  );
  // It can take the focus, so that the keyboard can scroll a table that is too wide.
  const frame = el(
    "div",
    { className: "table", role: "group", ariaLabel: title ?? "Table", tabIndex: 0 },
    table,
  );
  return el("section", {}, title && el("h3", {}, title), frame);
}

export function failureView(message: string, command?: Command): HTMLElement {
  const [first, ...rest] = message.split("\n");
  return el(
    "div",
    { className: "failure", role: "alert" },
    el("p", {}, first),
    rest.length > 0 && el("pre", {}, rest.join("\n")),
    command && tooLargeView(command),
  );
}

export function tooLargeView(command: Command): HTMLElement {
  const advice =
    "Installed on your computer, oddsmith compiles the work, takes far larger questions and has your libraries:";
  return el("div", { className: "native" }, el("p", {}, advice), commandView(command));
}

function commandView(command: Command): HTMLElement {
  const files = Object.entries(command.files).map(([name, text]) => {
    const element = button(name, () => save(name, new Blob([text ?? ""])), "download");
    element.ariaLabel = `Download ${name}`;
    return element;
  });
  return el(
    "div",
    { className: "command" },
    el("pre", {}, typed(command)),
    el(
      "div",
      { className: "actions" },
      copyButton("Copy command", () => typed(command)),
      ...files,
    ),
  );
}
