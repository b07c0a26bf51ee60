import { type Page, positional } from "./page.ts";

const TEAMS = {
  first: "Bruins",
  first_goals: "0, 2, 8, 4",
  second: "Canucks",
  second_goals: "1, 3, 1, 0",
};

export const match: Page = {
  name: "match",
  title: "Matches",
  heading: "Who wins the next game",
  introduction:
    "Give each team's goals in its recent games. A few games say little, so they only move what is usual for the sport.",
  libraries: ["sports", "numpy"],
  factsLast: true,
  fields: [
    { name: "first", label: "First team", control: "line" },
    {
      name: "first_goals",
      label: "First team's goals",
      control: "line",
      placeholder: "0, 2, 8, 4",
    },
    { name: "second", label: "Second team", control: "line" },
    {
      name: "second_goals",
      label: "Second team's goals",
      control: "line",
      placeholder: "1, 3, 1, 0",
    },
    { name: "best_of", label: "Best of", control: "number", flag: "--best-of", placeholder: "1" },
    {
      name: "standing",
      label: "Games won so far",
      control: "line",
      flag: "--standing",
      placeholder: "0-0",
    },
    {
      name: "prior",
      label: "Usual goals a game",
      control: "line",
      flag: "--prior",
      placeholder: "2.7, 0.3",
      hint: "The mean, and its spread among teams. Hockey has 2.7, 0.3 and football 1.4, 0.35.",
      wide: true,
    },
    {
      name: "score",
      label: "Score so far",
      control: "line",
      flag: "--score",
      placeholder: "1-0",
      rare: true,
    },
    { name: "minute", label: "Minutes played", control: "number", flag: "--minute", rare: true },
    { name: "length", label: "Minutes in a game", control: "number", flag: "--length", rare: true },
    {
      name: "handicap",
      label: "Handicap",
      control: "line",
      flag: "--handicap",
      placeholder: "-0.75",
      rare: true,
    },
    {
      name: "total",
      label: "Over or under",
      control: "number",
      flag: "--total",
      placeholder: "5.5",
      rare: true,
    },
  ],
  examples: [
    {
      title: "A hockey final at 2-2",
      values: { ...TEAMS, best_of: "7", standing: "2-2", prior: "2.7, 0.3" },
    },
    {
      title: "Football, a goal up after an hour",
      values: {
        first: "Oakford",
        first_goals: "2, 1, 0, 3, 1",
        second: "Pinemouth",
        second_goals: "1, 1, 2, 0, 0",
        prior: "1.4, 0.35",
        score: "1-0",
        minute: "60",
        length: "90",
        total: "2.5",
      },
    },
  ],
  help: [],
  command({ first, first_goals = "", second, second_goals = "" }) {
    const teams = [
      `${first?.trim() || "First"}=${first_goals}`,
      `${second?.trim() || "Second"}=${second_goals}`,
    ];
    return { arguments: ["match", ...positional(teams)], files: {} };
  },
};
