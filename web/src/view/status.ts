/** Says what Python is doing. */

import type { News } from "../python/python.ts";
import { el, fill } from "./dom.ts";

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

export class Status {
  readonly #words = el("span", { role: "status" });
  readonly #count = el("span", { className: "count" });
  readonly #bar = el("progress", { ariaLabel: "Progress" });
  readonly #extra = el("div");
  readonly element = el(
    "div",
    { className: "status", hidden: true },
    el("p", {}, this.#words, this.#count),
    this.#bar,
    this.#extra,
  );

  tell(news: Exclude<News, { type: "inputs" }>): void {
    if (news.type === "loading") {
      this.#show(
        "Loading Python…",
        `${megabytes(news.done)} of ${megabytes(news.total)} MB`,
        news.done / news.total,
      );
    } else if (news.type === "progress") {
      const [done, total] = [news.done, news.total].map((n) => Number(n).toLocaleString("en"));
      const count = news.total ? `${done} of ${total} ${news.unit}` : `${done} ${news.unit}`;
      this.#show("Working…", count, news.done / (news.total ?? 0));
    } else {
      this.#show(news.type === "starting" ? "Starting Python…" : "Working…");
    }
  }

  /** Adds something under the bar, until the work ends. */
  add(element: HTMLElement): void {
    fill(this.#extra, element);
  }

  hide(): void {
    this.element.hidden = true;
    fill(this.#words);
    fill(this.#extra);
  }

  #show(words: string, count = "", share = Number.NaN): void {
    this.element.hidden = false;
    if (this.#words.textContent !== words) this.#words.textContent = words;
    this.#count.textContent = count;
    if (Number.isFinite(share)) this.#bar.value = share;
    else this.#bar.removeAttribute("value");
  }
}
