/** What makes a page: its fields, its examples, and the command that its values stand for. */

import type { PageName, Values } from "../link.ts";
import type { Command, Failure, Inputs } from "../python/messages.ts";

export type Choices = [value: string, label: string][];

export interface Field {
  name: string;
  label: string;
  control: "line" | "number" | "tick" | "choice" | "text" | "python" | "parameters";
  /** The option of the command line that takes the value as it is. */
  flag?: string;
  hint?: string;
  placeholder?: string;
  choices?: (inputs: Inputs | undefined) => Choices;
  /** Whether it has a row to itself. */
  wide?: boolean;
  /** Whether it lies under "More options". */
  rare?: boolean;
  /** Whether it has a part in the question. */
  applies?: (values: Values) => boolean;
}

export interface Page {
  name: PageName;
  title: string;
  heading: string;
  introduction: string;
  fields: Field[];
  /** The page opens on the first. */
  examples: [Example, ...Example[]];
  /** Pairs of what to type and what it means. */
  help: [string, string][];
  /** The downloads that its usual questions need, as build/downloads.json names them. */
  libraries: string[];
  /** Whether the facts are mere details, and come after the tables. */
  factsLast?: boolean;
  /** The command, but for the fields that have a `flag`; or what has still to be filled in. */
  command(values: Values): Command | string;
  /** Changes to the values, once it is known what the model or the board offers. */
  settle?(values: Values, inputs: Inputs): Values;
  /** Changes that go with a change to the field `name`. */
  follow?(name: string, values: Values, inputs: Inputs | undefined): Values;
  /** The line of the page's editor that a failure is about, if it names no file. */
  lineOf?(failure: Failure, values: Values): number | undefined;
}

export interface Example {
  title: string;
  values: Values;
}

export const FRACTIONS: Field = {
  name: "fractions",
  label: "Show fractions",
  control: "tick",
  flag: "--fractions",
};

export function commandOf(page: Page, values: Values): Command | string {
  const command = page.command(values);
  if (typeof command === "string") return command;
  const options = page.fields.flatMap(({ name, flag, control, applies }) => {
    const value = values[name]?.trim();
    if (!flag || !value || applies?.(values) === false) return [];
    return control === "tick" ? flag : `${flag}=${value}`;
  });
  const end = command.arguments.indexOf("--");
  const at = end < 0 ? command.arguments.length : end;
  return { ...command, arguments: command.arguments.toSpliced(at, 0, ...options) };
}

/** What was typed, as arguments that cannot be taken for options. */
export function positional(typed: string[], options: string[] = []): string[] {
  const dashed = typed.some((text) => text.startsWith("-"));
  return dashed ? [...options, "--", ...typed] : [...typed, ...options];
}

/** The parts of `text` that are not blank. */
export function parts(text = "", between: string | RegExp = "\n"): string[] {
  return text.split(between).flatMap((part) => part.trim() || []);
}

/** `name=3` as a setting, and `name=1..10` or `name=a,b` as a sweep. */
export function setting(pair: string): string {
  const bare = pair.replace(/"[^"]*"|'[^']*'/g, "").replace(/[([{].*[)\]}]/, "");
  return `${/\.\.|,/.test(bare) ? "--sweep" : "--set"}=${pair}`;
}

/** The command as a POSIX shell takes it. */
export function typed(command: Command): string {
  const quoted = (word: string) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
  const words = command.arguments.map((word) => {
    const [, flag = "", value = word] = /^(--[a-z-]+=)(.*)$/s.exec(word) ?? [];
    return flag + quoted(value.replace(/\p{Cc}/gu, " "));
  });
  return ["oddsmith", ...words].join(" ");
}
