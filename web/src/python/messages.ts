/** What passes between the page and the worker. src/oddsmith/browser/ writes the replies. */

/** A question, as the command line takes it. */
export interface Command {
  arguments: string[];
  files: Partial<Record<string, string>>;
}

export interface Request extends Command {
  /** Downloads that the worker has not had yet, by name. */
  downloads: Record<string, Blob>;
  /** The modules that it can still ask for. */
  waiting: string[];
}

export interface Point {
  x: number;
  y: number;
  name: string;
  text: string;
  interval: [number, number] | null;
  cell: [number, number] | null;
}

export interface Diagram {
  title: string;
  shape: "bars" | "lines" | "curves" | "steps-pre" | "steps-post" | "names" | "board" | "map";
  series: { name: string; points: Point[] }[];
  x_label: string;
  y_label: string;
  kind: string;
  at_least: Diagram | null;
  at_most: Diagram | null;
  ticks: string[][];
}

export interface Table {
  title: string | null;
  columns: { title: string; kind: string; bar: boolean }[];
  cells: string[][];
  bars: (number | null)[][];
}

export interface Answer {
  type: "answer";
  title: string;
  subtitle: string;
  exact: boolean;
  /** Whether it is an estimate for want of an exact answer. */
  too_large: boolean;
  facts: [string, string][];
  tables: Table[];
  notes: string[];
  diagrams: Diagram[];
  markdown: string;
  csv: string;
}

export interface Failure {
  type: "failure";
  message: string;
  line: number | null;
  too_large: boolean;
}

export interface Inputs {
  type: "inputs";
  targets?: string[];
  target?: string;
  parameters?: { name: string; default: string }[];
  decides?: boolean;
  variants?: string[];
  race?: boolean;
  text?: string;
}

export interface Progress {
  type: "progress";
  unit: string;
  done: number;
  total: number | null;
}

export type Ending =
  Answer | Failure | { type: "needs"; module: string } | { type: "crash"; message: string };

/** A model can forge any of these, so the page shows them as text and never acts on them. */
export type Reply = Ending | Inputs | Progress | { type: "started" };
