/** Draws a diagram. Every figure and its wording come from Python. */

import * as Plot from "@observablehq/plot";
import type { Diagram, Point } from "../python/messages.ts";
import { colourOf, LIGHT, type Theme } from "./theme.ts";

type Drawn = Point & { series: number };

const FONT = 12;
const LETTER = 0.57 * FONT;
const [MOST_DOTS, MOST_LABELS] = [45, 8];
const CURVES = { "steps-pre": "step-before", "steps-post": "step-after" } as const;

const LAYOUTS = new Map([
  ["names", byName],
  ["board", onBoard],
  ["map", asMap],
]);

export function chart(diagram: Diagram, width: number, theme: Theme): SVGSVGElement {
  const points = diagram.series.flatMap(({ points }, series) =>
    points.filter(({ y }) => y !== null).map((point) => ({ ...point, series })),
  );
  const layout = LAYOUTS.get(diagram.shape) ?? alongNumbers;
  return Plot.plot({
    width,
    style: { fontSize: `${FONT}px`, color: theme.ink },
    ariaLabel: `Chart: ${diagram.title || `${diagram.y_label} by ${diagram.x_label}`}`,
    ...layout(diagram, points, width, theme),
  }) as SVGSVGElement;
}

function alongNumbers(
  diagram: Diagram,
  points: Drawn[],
  width: number,
  theme: Theme,
): Plot.PlotOptions {
  const { shape, series, kind } = diagram;
  const colour = (point: Drawn) => colourOf(theme, point.series, series.length);
  const columns = [...Map.groupBy(points, ({ x }) => x)].sort(([a], [b]) => a - b);
  const xs = columns.map(([x]) => x);
  const gap = xs.length > 1 ? Math.min(...xs.slice(1).map((x, i) => x - (xs[i] ?? 0))) : 1;
  const [least = 0, most = least] = [xs[0], xs.at(-1)];
  const pad = shape === "bars" || least === most ? gap * Math.max(0.6, (5 - xs.length) / 2) : 0;
  const thick =
    shape === "bars"
      ? (Math.max(gap, (most - least) / 300) * (xs.length > 100 ? 1 : 0.82)) / series.length
      : 0;
  const left = (point: Drawn) => point.x + (point.series - series.length / 2) * thick;
  const middle = (point: Drawn) => left(point) + thick / 2;
  const curve = shape in CURVES ? CURVES[shape as keyof typeof CURVES] : "linear";
  const uncertain = points.filter(({ interval }) => interval);
  const ends = {
    y1: (point: Drawn) => point.interval?.[0],
    y2: (point: Drawn) => point.interval?.[1],
  };
  const room = (width - 70) / (LETTER * (String(Math.round(most)).length + 4));
  const whole = xs.every(Number.isInteger);
  const tip = ([, here]: [number, Drawn[]]) =>
    [
      here[0]?.name,
      ...here.map((point) =>
        series.length > 1 ? `${series[point.series]?.name}: ${point.text}` : point.text,
      ),
    ].join("\n");
  const longest = Math.max(0, ...points.map(({ text }) => text.length));
  const across = ((width - 62) * thick) / (most - least + 2 * pad);
  const labelled = across > LETTER * longest && points.length <= MOST_LABELS;
  const pointed = Plot.pointerX({ x: ([x]: [number]) => x, maxRadius: 80 });
  return {
    height: Math.max(230, Math.min(340, width * 0.48)),
    marginLeft: 48,
    marginRight: 14,
    marginTop: 28,
    marginBottom: 42,
    color: { type: "identity" },
    x: {
      domain: [least - pad, most + pad],
      label: diagram.x_label,
      labelAnchor: "center",
      labelArrow: "none",
      ticks:
        whole && xs.length <= room && (most - least) / gap <= room
          ? xs
          : Math.min(room, 12, whole ? most - least : 12),
      tickFormat: (x: number) =>
        x.toLocaleString("en", { maximumSignificantDigits: 12 }).replace("-", "−"),
    },
    y: {
      zero: true,
      nice: true,
      ticks: 5,
      tickSize: 0,
      label: diagram.y_label,
      labelArrow: "none",
      tickFormat: kind === "chance" ? "~%" : ",~g",
    },
    marks: [
      Plot.gridY({ ticks: 5, stroke: theme.rule, strokeOpacity: 1 }),
      Plot.ruleX(columns, { ...pointed, stroke: theme.faint }),
      shape === "bars"
        ? [
            Plot.rect(points, {
              x1: left,
              x2: (point) => left(point) + thick,
              y1: 0,
              y2: "y",
              fill: colour,
            }),
            Plot.ruleX(uncertain, { x: middle, ...ends, stroke: theme.ink }),
            Plot.text(labelled ? points : [], {
              x: middle,
              y: ({ y, interval }) => interval?.[1] ?? y,
              text: "text",
              dy: -9,
              fontWeight: 600,
            }),
          ]
        : [
            Plot.areaY(uncertain, {
              x: "x",
              ...ends,
              z: "series",
              fill: colour,
              fillOpacity: 0.25,
              curve,
            }),
            Plot.line(points, {
              x: "x",
              y: "y",
              z: "series",
              stroke: colour,
              strokeWidth: 2,
              curve,
              sort: "x",
            }),
            xs.length <= MOST_DOTS
              ? Plot.dot(points, { x: "x", y: "y", fill: colour, r: 3 })
              : null,
          ],
      Plot.ruleY([0], { stroke: theme.faint }),
      Plot.tip(columns, {
        ...pointed,
        title: tip,
        frameAnchor: "top",
        fill: theme.paper,
        stroke: theme.faint,
        lineWidth: 40,
      }),
    ],
  };
}

/** Each name stands over its bars, so that a long one takes no room from them. */
function byName(diagram: Diagram, points: Drawn[], width: number, theme: Theme): Plot.PlotOptions {
  const count = diagram.series.length;
  const [bar, caption] = [18, 28];
  const row = caption + bar * count;
  const top = (point: Drawn) => point.x * row + caption + point.series * bar;
  const centre = (point: Drawn) => top(point) + (bar - 2) / 2;
  const names = [...new Map(points.map((point) => [point.x, point])).values()];
  const height = row * (Math.max(0, ...names.map(({ x }) => x)) + 1);
  const end = (point: Drawn) => Math.max(0, point.interval?.[1] ?? point.y);
  const longest = Math.max(0, ...points.map(({ text }) => text.length));
  const foot = diagram.kind === "chance" && ["Chance", "Share"].includes(diagram.y_label) ? 4 : 26;
  const titled = diagram.x_label && diagram.x_label !== "Outcome" ? `${diagram.x_label}: ` : "";
  return {
    height: height + foot,
    margin: 0,
    marginBottom: foot,
    marginRight: Math.min(width / 2, LETTER * longest + 12),
    color: { type: "identity" },
    x: { axis: null, zero: true },
    y: { axis: null, domain: [height, 0] },
    marks: [
      Plot.text(names, {
        y: ({ x }) => x * row + caption - 9,
        text: ({ name }) => titled + name,
        frameAnchor: "left",
        fontSize: FONT + 1,
        lineWidth: width / (FONT + 2),
        textOverflow: "ellipsis",
      }),
      Plot.rect(points, {
        x1: 0,
        x2: "y",
        y1: top,
        y2: (point) => top(point) + bar - 2,
        fill: (point) => colourOf(theme, point.series, count),
        rx: 2,
      }),
      Plot.ruleY(
        points.filter(({ interval }) => interval),
        { y: centre, x1: ({ interval }) => interval[0], x2: end },
      ),
      Plot.text(points, {
        x: end,
        y: centre,
        text: "text",
        textAnchor: "start",
        dx: 6,
        fill: theme.muted,
      }),
      foot > 4
        ? Plot.text([diagram.y_label], {
            frameAnchor: "bottom-left",
            dy: foot - 4,
            fill: theme.muted,
          })
        : null,
    ],
  };
}

function onBoard(diagram: Diagram, points: Drawn[], width: number, theme: Theme): Plot.PlotOptions {
  const place = { x: (point: Drawn) => point.cell?.[0], y: (point: Drawn) => point.cell?.[1] };
  const [across = 1, up = 1] = [place.x, place.y].map((along) => new Set(points.map(along)).size);
  const side = Math.min(72, width / across);
  const levels = points
    .map(({ y }) => y)
    .filter(Boolean)
    .sort((a, b) => a - b);
  // One hot field, such as a jail, would leave all the others the same colour.
  const [low = 0, high = 1] = [0.1, 0.96].map(
    (share) => levels[Math.floor(share * (levels.length - 1))],
  );
  const heat = ({ y }: Drawn) =>
    high > low ? Math.min(1, Math.max(0, (y - low) / (high - low))) : 0.5;
  const ink = ({ y }: Drawn) => (y ? LIGHT.ink : theme.muted);
  const named = side >= 56 && points.some(({ name }) => !name.startsWith("Field "));
  const figure = ({ y }: Drawn) =>
    !y
      ? ""
      : diagram.kind === "chance"
        ? `${(100 * y).toFixed(side < 44 ? 1 : 2)}${side < 30 ? "" : "%"}`
        : y.toFixed(2);
  const size = Math.min(FONT, side / 3.3);
  return {
    width: side * across,
    height: side * up,
    margin: 0,
    padding: 0,
    x: { axis: null, round: false },
    y: { axis: null, round: false, reverse: true },
    color: { type: "linear", scheme: "ylorrd", domain: [-0.1, 1.65] },
    marks: [
      Plot.cell(
        points.filter(({ y }) => !y),
        { ...place, fill: theme.rule, inset: 1, rx: 3 },
      ),
      Plot.cell(
        points.filter(({ y }) => y),
        { ...place, fill: heat, inset: 1, rx: 3 },
      ),
      Plot.text(points, {
        ...place,
        text: (point) => (named ? shortened(point.name) : String(point.x)),
        fill: { value: ink, scale: null },
        fontSize: ({ name }) =>
          named ? side / Math.max(6.9, 0.64 * longestWord(name)) : size * 0.85,
        lineWidth: named ? 6 : undefined,
        dy: -side * (named ? 0.14 : 0.19),
      }),
      Plot.text(points, {
        ...place,
        text: figure,
        fill: { value: ink, scale: null },
        fontSize: size,
        fontWeight: 600,
        dy: side * (named ? 0.31 : 0.18),
      }),
      Plot.tip(
        points,
        Plot.pointer({
          ...place,
          title: ({ name, text }) => `${name}\n${text}`,
          fill: theme.paper,
          stroke: theme.faint,
        }),
      ),
    ],
  };
}

function asMap(diagram: Diagram, points: Drawn[], width: number, theme: Theme): Plot.PlotOptions {
  const [columns = [], rows = [""]] = diagram.ticks;
  const letters = Math.max(16, Math.floor(width / LETTER / 3));
  const longest = (names: string[]) =>
    LETTER * Math.min(letters, Math.max(...names.map((name) => name.length)));
  const marginLeft = longest(rows) + 16;
  const across = Math.min(64, (width - marginLeft - 8) / columns.length);
  const up = Math.min(32, Math.max(Math.min(18, across), 420 / rows.length), 560 / rows.length);
  const slanted = columns.length <= 16 && longest(columns) + 6 > across;
  const marginBottom = 42 + (slanted ? 0.7 * longest(columns) : 0);
  const axis = (names: string[], side: number, room: number, label: string) => {
    const every = [1, 2, 5, 10, 20, 50].find((step) => step * side >= room) ?? 100;
    // Numbers are marked at round values.
    const ticks = [...names.keys()].filter(
      (at) => (Number.isInteger(Number(names[at])) ? Number(names[at]) : at) % every === 0,
    );
    const tickFormat = (at: number) => shortened(names[at] ?? "", letters);
    return {
      domain: [-0.5, names.length - 0.5],
      ticks,
      tickFormat,
      tickSize: 0,
      label,
      labelArrow: "none" as const,
    };
  };
  return {
    width: Math.max(marginLeft + across * columns.length + 8, Math.min(width, 200)),
    height: up * rows.length + marginBottom + 24,
    marginLeft,
    marginRight: 8,
    marginTop: 24,
    marginBottom,
    color: { type: "identity" },
    x: {
      ...axis(columns, across, slanted ? 0 : longest(columns) + 10, diagram.x_label),
      labelAnchor: "center",
      tickRotate: slanted ? -40 : 0,
    },
    y: axis(rows, up, FONT + 4, diagram.y_label),
    marks: [
      Plot.rect(points, {
        x1: ({ x }) => x - 0.5,
        x2: ({ x }) => x + 0.5,
        y1: ({ y }) => y - 0.5,
        y2: ({ y }) => y + 0.5,
        fill: (point) => colourOf(theme, point.series, diagram.series.length),
        inset: Math.min(across, up) > 10 ? 0.5 : -0.3,
      }),
      Plot.tip(
        points,
        Plot.pointer({
          x: "x",
          y: "y",
          title: ({ name, text }) => `${name}\n${text}`,
          fill: theme.paper,
          stroke: theme.faint,
        }),
      ),
    ],
  };
}

function longestWord(name: string): number {
  return Math.max(
    ...shortened(name)
      .split(" ")
      .map((word) => word.length),
  );
}

function shortened(name: string, most = 26): string {
  return name.length > most ? `${name.slice(0, most - 1)}…` : name;
}
