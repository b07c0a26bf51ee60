import { FRACTIONS, type Page, parts, positional } from "./page.ts";

export const deal: Page = {
  name: "deal",
  title: "Cards",
  heading: "The odds of a hand",
  introduction: "List the cards that matter, or paste a deck list, and say what you hope to draw.",
  libraries: ["lark", "xml"],
  fields: [
    { name: "deck", label: "Deck", control: "text", placeholder: "24 lands" },
    {
      name: "size",
      label: "Cards in the deck",
      control: "number",
      flag: "--size",
      placeholder: "As listed",
    },
    {
      name: "hand",
      label: "Cards in the hand",
      control: "number",
      flag: "--hand",
      placeholder: "7",
    },
    {
      name: "want",
      label: "Wanted",
      control: "line",
      flag: "--want",
      placeholder: "2 to 4 lands",
      wide: true,
    },
    FRACTIONS,
    {
      name: "groups",
      label: "Groups",
      control: "line",
      hint: "Such as: lands=Forest + Island; threats=Bear + Wolf",
      wide: true,
      rare: true,
    },
    {
      name: "draws",
      label: "Further draws",
      control: "number",
      flag: "--draws",
      placeholder: "10",
      rare: true,
    },
  ],
  examples: [
    {
      title: "An opening hand",
      values: { deck: "24 lands\n4 combo", size: "60", hand: "7", want: "2 to 4 lands and combo" },
    },
    {
      title: "A deck list",
      values: {
        deck: "4 Goblin Guide\n4 Lightning Bolt\n4 Shock\n28 Other spells\n20 Mountain",
        want: "Mountain >= 2 and burn",
        groups: "burn=Lightning Bolt + Shock",
      },
    },
    {
      title: "Aces in a poker hand",
      values: { deck: "4 aces", size: "52", hand: "5", want: "aces >= 2", fractions: "yes" },
    },
  ],
  help: [
    ["combo", "At least one"],
    ["lands >= 2", "Two or more; also <=, = and the like"],
    ["2 to 4 lands", "From two to four"],
    ["a and (b or c)", "Join conditions with and, or and not"],
  ],
  command({ deck = "", groups }) {
    if (!deck.trim()) return "List some cards, such as 24 lands.";
    const options = parts(groups, ";").map((group) => `--group=${group}`);
    const lines = deck.split("\n");
    if (lines.length > 1 && lines.length < 5 && lines.every((line) => line.trim())) {
      return { arguments: ["deal", ...positional(lines, options)], files: {} };
    }
    return { arguments: ["deal", "deck.txt", ...options], files: { "deck.txt": deck } };
  },
  lineOf: ({ message }) => Number(/^The deck, line (\d+)/.exec(message)?.[1]) || undefined,
};
