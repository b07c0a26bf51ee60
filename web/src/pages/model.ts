import blackjack from "../../../examples/blackjack.py?raw";
import darts from "../../../examples/darts.py?raw";
import deMere from "../../../examples/de_mere.py?raw";
import pig from "../../../examples/pig.py?raw";
import risk from "../../../examples/risk.py?raw";
import volley from "../../../examples/volley.py?raw";
import type { Values } from "../link.ts";
import craps from "./examples/craps.py?raw";
import { type Choices, FRACTIONS, type Page, parts, setting } from "./page.ts";

const hasDecisions = (code = "") => /\.decide\(/.test(code) && /\bseeing\s*=/.test(code);
/**
 * Whether the game has choices, so that the question is how best to play it. The text gives a first
 * guess, and Python then says if the choices are all `elsewhere` in the file.
 */
const decides = ({ code, elsewhere }: Values) => hasDecisions(code) && !elsewhere;
const hasNoChoices = (values: Values) => !decides(values);
const simulates = (values: Values) => values.method === "simulate" && !decides(values);
const shows = (what: string) => (values: Values) => decides(values) && values.show === what;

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
      applies: hasNoChoices,
    },
    {
      name: "goal",
      label: "Play for",
      control: "choice",
      flag: "--goal",
      choices: () => [
        ["", "Highest mean"],
        ["min", "Lowest mean"],
      ],
      applies: decides,
    },
    {
      name: "show",
      label: "Show",
      control: "choice",
      choices: () => [
        ["", "Best strategy"],
        ["outcomes", "Its outcomes"],
        ["advice", "Advice"],
        ["grade", "Grade mine"],
      ],
      applies: decides,
    },
    {
      name: "position",
      label: "Position",
      control: "line",
      flag: "--advise",
      placeholder: "score=4, pot=18",
      applies: shows("advice"),
    },
    {
      name: "strategy",
      label: "My strategy",
      control: "line",
      flag: "--grade",
      placeholder: "A function's name",
      applies: shows("grade"),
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
      applies: hasNoChoices,
    },
    { ...FRACTIONS, rare: true, applies: decides },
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
    {
      title: "Best play: Pig",
      values: { code: plain(pig), target: "alone", goal: "min", set: "target=50" },
    },
    { title: "Best play: blackjack", values: { code: plain(blackjack), target: "hand" } },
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
    ["def f(rng, hp=9):", "Or take a generator. Each parameter becomes an input"],
    ["rng.require(seen)", "Count only the games in which this holds"],
    [
      "rng.decide(…)",
      "A player's choice, as in rng.decide(moves, seeing=hand). You get the best strategy",
    ],
    ["Ctrl+Enter", "Run"],
    ["Esc, then Tab", "Leave the editor"],
  ],
  command(values) {
    const { code = "", target, set } = values;
    if (!code.trim()) return "Type or paste a model, or pick an example.";
    if (shows("advice")(values) && !values.position?.trim()) return "Say what the player sees.";
    if (shows("grade")(values) && !values.strategy?.trim()) return "Name your strategy's function.";
    const subject = target ? `model.py:${target}` : "model.py";
    return {
      arguments: [
        decides(values) ? "best" : "run",
        subject,
        ...parts(set).map(setting),
        ...how(values),
      ],
      files: { "model.py": code },
    };
  },
  settle({ code, set }, { target = "", parameters = [], decides }) {
    const known = (pair: string) => parameters.some(({ name }) => pair.startsWith(`${name}=`));
    const elsewhere = hasDecisions(code) && !decides ? "yes" : "";
    return { target, elsewhere, set: parts(set).filter(known).join("\n") };
  },
};

function how(values: Values): string[] {
  const { method, trials, show } = values;
  if (decides(values)) return show === "outcomes" ? ["--outcomes"] : [];
  if (method === "simulate") return [`--trials=${trials?.trim() || "100000"}`];
  return method === "exact" || method === "fractions" ? [`--${method}`] : [];
}
