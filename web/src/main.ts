/** Opens the page and the question that the address names. */

import { drafts } from "./drafts.ts";
import { type BrokenLink, type Link, readLink, type Values, writeLink } from "./link.ts";
import { PAGES } from "./pages/index.ts";
import { el, fill } from "./view/dom.ts";
import { type Visit, Workbench } from "./workbench.ts";

const part = (selector: string) => document.querySelector(selector) as HTMLElement;
const tabs = Object.values(PAGES).map(({ name, title }) => el("a", { href: `#${name}` }, title));
let bench: Workbench | undefined;
let openings = 0;

async function openAddress(): Promise<void> {
  const opening = ++openings;
  bench?.close();
  bench = undefined;
  const link: Link | BrokenLink = await readLink(location.hash).catch((error) => error);
  if (opening !== openings) return;
  const notice = part("#notice");
  notice.hidden = !(link instanceof Error);
  notice.textContent = link instanceof Error ? link.message : "";
  // A link brings no state with it, so only a question that was opened here has any.
  if (link instanceof Error) show({ page: "dice" }, {});
  else show(link, history.state);
}

function show(link: Link, visit: Visit | null): void {
  const page = PAGES[link.page];
  const [draft] = drafts(page.name);

  async function open(values: Values, began?: number): Promise<void> {
    history.pushState({ began }, "", await writeLink(page.name, values));
    await openAddress();
    scrollTo(0, 0);
    part("h1").focus();
  }

  bench = link.values
    ? new Workbench(page, link.values, visit, open)
    : new Workbench(page, (draft ?? page.examples[0]).values, { began: draft?.began }, open);
  fill(part("main"), bench.element);
  part("h1").tabIndex = -1;
  document.title = `${page.heading} · oddsmith`;
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${page.name}` ? "page" : null;
}

fill(part("nav"), ...tabs);
addEventListener("popstate", openAddress);
openAddress();
