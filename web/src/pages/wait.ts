import { type Page, parts, positional } from "./page.ts";

export const wait: Page = {
  name: "wait",
  title: "Waits",
  heading: "How long until the next bus",
  introduction:
    "Turn up at a random time, and you are likelier to land in a long gap than in a short one.",
  libraries: [],
  fields: [
    { name: "times", label: "Gaps or times", control: "text", placeholder: "5 10" },
    {
      name: "given",
      label: "These are",
      control: "choice",
      choices: () => [
        ["", "Gaps"],
        ["arrivals", "Arrival times"],
      ],
    },
    {
      name: "waited",
      label: "Waited already",
      control: "number",
      flag: "--waited",
      placeholder: "0",
    },
  ],
  examples: [
    { title: "Uneven gaps", values: { times: "4 5 5 8 10 20", waited: "3" } },
    { title: "One bus in ten is dropped", values: { times: "10=90% 20=10%" } },
    {
      title: "A timetable",
      values: { given: "arrivals", times: "07:02\n07:09\n07:25\n07:28\n07:46\n07:50\n08:12" },
    },
  ],
  help: [
    ["5 10", "Gaps that are equally common"],
    ["5=3 10=1", "Three short gaps for each long one"],
    ["07:25", "Times of arrival, one on each line"],
  ],
  command({ times = "", given }) {
    if (!times.trim()) return "Type some gaps, such as 5 10.";
    if (given === "arrivals") {
      return { arguments: ["wait", "--arrivals=arrivals.txt"], files: { "arrivals.txt": times } };
    }
    // A comma with no space after it may be a decimal one, and is left for the command to refuse.
    return { arguments: ["wait", ...positional(parts(times, /[,;]?\s+/))], files: {} };
  },
};
