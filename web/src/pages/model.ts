import darts from "../../../examples/darts.py?raw";
import deMere from "../../../examples/de_mere.py?raw";
import risk from "../../../examples/risk.py?raw";
import volley from "../../../examples/volley.py?raw";
import type { Values } from "../link.ts";
import craps from "./examples/craps.py?raw";
import { type Choices, type Page, parts, setting } from "./page.ts";

const METHODS: Record<string, string[]> = {
  exact: ["--exact"],
  fractions: ["--fractions"],
};
const simulates = ({ method }: Values) => method === "simulate";

/** An example's opening text, without the commands that it suggests. */
const plain = (code: string) => code.replace(/\n\noddsmith [\s\S]*?"""/, '"""');

export const model: Page = {
  name: "model",
  title: "Python",
  heading: "The odds of your own game",
  introduction:
    "Paste a simulation, or a function that plays one game. It is solved, not sampled, wherever that is possible.",
  libraries: ["engines", "numpy", "cloudpickle", "processes"],
  fields: [
    { name: "code", label: "Model", control: "python" },
    {
      name: "target",
      label: "Ask about",
      control: "choice",
      choices: (inputs) => [
        ["", "The whole file"],
        ...(inputs?.targets ?? []).map((name): Choices[0] => [
          name,
          /^\d/.test(name) ? `The loop at line ${name}` : `${name}()`,
        ]),
      ],
    },
    {
      name: "method",
      label: "Method",
      control: "choice",
      choices: () => [
        ["", "Exact if possible"],
        ["exact", "Exact only"],
        ["fractions", "Exact, in fractions"],
        ["simulate", "Simulate"],
      ],
    },
    {
      name: "trials",
      label: "Trials",
      control: "number",
      placeholder: "100,000",
      applies: simulates,
    },
    {
      name: "seed",
      label: "Seed",
      control: "number",
      flag: "--seed",
      placeholder: "Any",
      applies: simulates,
    },
    {
      name: "set",
      label: "Parameters",
      control: "parameters",
      hint: "Give one value, or 1..10 or 2,4,8 to compare several.",
    },
    {
      name: "stat",
      label: "Only show",
      control: "line",
      flag: "--stat",
      placeholder: "mean, p90, >=10 or an outcome",
      wide: true,
      rare: true,
    },
  ],
  examples: [
    { title: "A plain script: craps", values: { code: craps } },
    {
      title: "A wargame volley",
      values: { code: plain(volley), target: "volley", set: "reroll_ones=False,True" },
    },
    {
      title: "A battle in Risk",
      values: { code: plain(risk), target: "conquers", set: "attackers=1..10\ndefenders=2,4,6" },
    },
    { title: "De Méré's two bets", values: { code: plain(deMere) } },
    {
      title: "An estimate: darts",
      values: {
        code: plain(darts),
        target: "best_dart",
        method: "simulate",
        trials: "20,000",
        seed: "1",
      },
    },
  ],
  help: [
    ["import random", "Draw as you always do, or from numpy.random"],
    ["def game(rng, hp=10):", "Or take a generator. Each parameter becomes an input"],
    ["rng.require(seen)", "Count only the games in which this holds"],
    ["Ctrl+Enter", "Run"],
    ["Esc, then Tab", "Leave the editor"],
  ],
  command(values) {
    const { code = "", target, method = "", set, trials } = values;
    if (!code.trim()) return "Type or paste a model, or pick an example.";
    const how = simulates(values)
      ? [`--trials=${trials?.trim() || "100000"}`]
      : Object.hasOwn(METHODS, method)
        ? METHODS[method]
        : [];
    const subject = target ? `model.py:${target}` : "model.py";
    return {
      arguments: ["run", subject, ...parts(set).map(setting), ...(how ?? [])],
      files: { "model.py": code },
    };
  },
  settle({ set }, { target = "", parameters = [] }) {
    const known = (pair: string) => parameters.some(({ name }) => pair.startsWith(`${name}=`));
    return { target, set: parts(set).filter(known).join("\n") };
  },
};
