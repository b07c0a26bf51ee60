import { FRACTIONS, type Page, parts, positional, setting } from "./page.ts";

export const dice: Page = {
  name: "dice",
  title: "Dice",
  heading: "The odds of a roll",
  introduction: "Write each roll on a line of its own.",
  libraries: ["lark"],
  fields: [
    { name: "rolls", label: "Rolls", control: "text", placeholder: "3d6" },
    FRACTIONS,
    {
      name: "set",
      label: "Variables",
      control: "line",
      hint: "N=3 for the roll Nd6, or N=1..10 to try each.",
      wide: true,
      rare: true,
    },
    {
      name: "stat",
      label: "Only show",
      control: "line",
      flag: "--stat",
      placeholder: "mean, p90 or >=10",
      rare: true,
    },
    {
      name: "dialect",
      label: "Notation",
      control: "choice",
      flag: "--dialect",
      choices: () => [
        ["", "Roll20"],
        ["foundry", "Foundry"],
        ["avrae", "Avrae"],
      ],
      rare: true,
    },
  ],
  examples: [
    { title: "Ability scores", values: { rolls: "3d6\nDrop the lowest: 4d6kh3" } },
    {
      title: "Advantage",
      values: { rolls: "Plain: d20\nAdvantage: 2d20kh1\nDisadvantage: 2d20kl1", view: "at_least" },
    },
    {
      title: "Greatsword or greataxe",
      values: { rolls: "Greatsword: 2d6ro<2 + 3\nGreataxe: d12ro<2 + 3" },
    },
    { title: "Exploding dice", values: { rolls: "3d6!" } },
    { title: "Two successes from a pool", values: { rolls: "Nd6>5", set: "N=1..10", stat: ">=2" } },
    {
      title: "Dice with symbols",
      values: { rolls: "3d{blank, hit, hit, 2 hit, crit, hit + crit}" },
    },
  ],
  help: [
    ["2d6 + 3", "Add dice and numbers"],
    ["4d6kh3", "Keep the highest three; kl keeps the lowest"],
    ["3d6!", "Roll again on a six, and add"],
    ["2d6ro<2", "Reroll a 1 or a 2, once"],
    ["6d10>8", "Count the dice that show 8 or more"],
    ["3d{0,1,1}", "Your own faces, numbers or symbols"],
    ["Axe: d12", "Name a roll"],
  ],
  command({ rolls, set }) {
    const lines = parts(rolls);
    const settings = parts(set, /[,;\s]+(?=\w+\s*=)/).map(setting);
    if (!lines.length) return "Type a roll, such as 3d6.";
    return { arguments: ["dice", ...positional(lines, settings)], files: {} };
  },
  lineOf({ message }, { rolls = "" }) {
    const quoted = parts(message);
    const lines = rolls.split("\n").map((line) => line.trim());
    return lines.findIndex((line) => quoted.includes(line)) + 1 || undefined;
  },
};
