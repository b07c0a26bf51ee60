/** An answer's charts, which follow the width of the page, its colours and the chosen reading. */

import type { Diagram } from "../python/messages.ts";
import { el, fill } from "./dom.ts";
import { currentTheme, darkness, legendOf } from "./theme.ts";

export type Drawing = typeof import("./picture.ts") & typeof import("./chart.ts");

const READINGS = { "": "Exactly", at_least: "At least", at_most: "At most" };

/** The chart library is the largest script, and the page can be typed in without it. */
export async function drawing(): Promise<Drawing> {
  return { ...(await import("./picture.ts")), ...(await import("./chart.ts")) };
}

export function asRead(diagrams: Diagram[], view = ""): Diagram[] {
  const cumulative = view === "at_least" || view === "at_most";
  return diagrams.map((diagram) => (cumulative && diagram[view]) || diagram);
}

export interface Reading {
  view(): string | undefined;
  onView(view: string): void;
}

/** It stops following the page once `signal` aborts. */
export function figures(
  diagrams: Diagram[],
  { chart }: Drawing,
  reading: Reading,
  signal: AbortSignal,
): HTMLElement {
  const places = diagrams.map(() => el("figure"));
  const element = el("div", { className: "figures" }, ...places);
  let width = 0;

  function draw(): void {
    const theme = currentTheme();
    for (const [i, diagram] of asRead(diagrams, reading.view()).entries()) {
      const keys = legendOf(diagram.series, theme).map(([name, colour]) => {
        const swatch = el("span", { className: "swatch" });
        swatch.style.background = colour;
        return el("li", {}, swatch, name);
      });
      const drawn = chart(diagram, width, theme);
      drawn.role = "img";
      fill(
        places[i] as HTMLElement,
        diagram.title && el("figcaption", {}, diagram.title),
        keys.length > 0 && el("ul", { className: "legend" }, ...keys),
        drawn,
      );
    }
  }

  const choices = Object.entries(READINGS).map(([value, label]) => {
    const onchange = () => {
      reading.onView(value);
      draw();
    };
    const checked = value === (reading.view() ?? "");
    return el("label", {}, el("input", { type: "radio", name: "view", checked, onchange }), label);
  });
  places[diagrams.findIndex((diagram) => diagram.at_least)]?.before(
    el(
      "div",
      { className: "readings", role: "radiogroup", ariaLabel: "The chance of" },
      ...choices,
    ),
  );

  const observer = new ResizeObserver(() => {
    if (!element.clientWidth || element.clientWidth === width) return;
    width = element.clientWidth;
    draw();
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  darkness.addEventListener("change", draw, { signal });
  return element;
}
