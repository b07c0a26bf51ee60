import type { Values } from "../link.ts";
import type { Inputs } from "../python/messages.ts";
import type { Choices, Page } from "./page.ts";

const BOARDS: Choices = [
  ["monopoly", "Monopoly"],
  ["eurobusiness", "Eurobusiness"],
  ["chutes-and-ladders", "Chutes and Ladders"],
  ["own", "Edit the rules…"],
];
const asks =
  (...questions: string[]) =>
  (values: Values) =>
    questions.includes(values.question ?? "");
const variants = (inputs?: Inputs): Choices =>
  (inputs?.variants ?? []).map((name) => [name, name.replaceAll("_", " ")]);

export const board: Page = {
  name: "board",
  title: "Boards",
  heading: "The odds on a board",
  introduction:
    "Where tokens land, what a deed is worth, and who wins a race. Change any rule, or write your own board.",
  libraries: ["engines", "pydantic", "numpy", "mail"],
  factsLast: true,
  fields: [
    { name: "board", label: "Board", control: "choice", choices: () => BOARDS },
    {
      name: "question",
      label: "Question",
      control: "choice",
      choices: () => [
        ["", "Where turns end"],
        ["after", "After some turns"],
        ["value", "What deeds are worth"],
        ["race", "Who wins the race"],
      ],
    },
    {
      name: "file",
      label: "Rule file",
      control: "text",
      applies: (values) => values.board === "own",
    },
    { name: "turns", label: "Turns", control: "number", placeholder: "1", applies: asks("after") },
    {
      name: "players",
      label: "Players",
      control: "number",
      placeholder: "2",
      applies: asks("race"),
    },
    {
      name: "from",
      label: "Starting on",
      control: "line",
      flag: "--from",
      placeholder: "A number or a name",
      applies: asks("after", "race"),
    },
    { name: "rules", label: "Rules", control: "choice", choices: variants },
    {
      name: "versus",
      label: "Compare with",
      control: "choice",
      choices: (inputs) => [["", "Nothing"], ...variants(inputs)],
    },
  ],
  examples: [
    { title: "Where Monopoly's turns end", values: { board: "monopoly" } },
    {
      title: "Paying to leave jail",
      values: { board: "monopoly", rules: "short_jail", versus: "long_jail" },
    },
    {
      title: "Two turns from Free Parking",
      values: { board: "monopoly", question: "after", turns: "2", from: "Free Parking" },
    },
    {
      title: "What Eurobusiness's cities are worth",
      values: { board: "eurobusiness", question: "value" },
    },
    {
      title: "Chutes and Ladders for four",
      values: { board: "chutes-and-ladders", question: "race", players: "4" },
    },
  ],
  help: [],
  command({ board, file = "", question, rules, versus, turns, players }) {
    const own = board === "own";
    if (own ? !file.trim() : !BOARDS.some(([name]) => name === board)) return "Pick a board.";
    const options = [rules, versus].flatMap((name) => (name ? `--rules=${name}` : []));
    if (question === "after") options.push(`--after=${turns?.trim() || 1}`);
    if (question === "race") options.push(`--players=${players?.trim() || 2}`);
    if (question === "value") options.push("--value");
    return {
      arguments: ["board", own ? "board.toml" : String(board), ...options],
      files: own ? { "board.toml": file } : {},
    };
  },
  settle({ rules = "", versus = "", question = "" }, { variants = [], race }) {
    const other = variants.includes(versus) ? versus : "";
    const unsuited = race ? ["", "value"] : ["race"];
    return {
      rules: variants.includes(rules) ? rules : other && variants[0],
      versus: other,
      question: unsuited.includes(question) ? (race ? "race" : "") : question,
    };
  },
  follow: (name, { board }, inputs) =>
    name === "board" ? { file: board === "own" ? inputs?.text : "" } : {},
};
