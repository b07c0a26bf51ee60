/** One page with one question on it: asks Python as the form changes, and shows what comes back. */

import { keep } from "./drafts.ts";
import { type Values, writeLink } from "./link.ts";
import { commandOf, type Page } from "./pages/page.ts";
import type { Answer, Command, Failure, Inputs } from "./python/messages.ts";
import { ask, type News, prefetch, reset } from "./python/python.ts";
import { answerView, failureView, tooLargeView } from "./view/answer.ts";
import { button, el, fill } from "./view/dom.ts";
import { examplesView } from "./view/examples.ts";
import { drawing } from "./view/figures.ts";
import { Form } from "./view/form.ts";
import { Status } from "./view/status.ts";

/** Milliseconds: the pause in typing after which to answer, and the wait that is a long one. */
const [PAUSE, LONG] = [400, 8000];

const LINKED =
  "This model came in a link, and has not been run. Read it, then press Run. " +
  "It runs in a sandbox, with no way to the network, this page or your saved work.";

/** The entry in the browser's history for a question that was opened here, and not by a link. */
export interface Visit {
  /** Which of the kept drafts it is, if any. */
  began?: number;
}

export class Workbench {
  readonly element: HTMLElement;
  readonly #page: Page;
  readonly #form: Form;
  readonly #status = new Status();
  readonly #message = el("div");
  readonly #answer = el("div", { className: "answer" });
  readonly #output: HTMLElement;
  readonly #stop = button("Stop", () => this.#halt());
  readonly #run = el("button", { className: "primary" });
  #values: Values;
  #visit: Visit | null;
  #inputs: Inputs | undefined;
  /** The one text that may run without a press of Run. */
  #allowed: string | undefined;
  #tainted = false;
  #asking = new AbortController();
  #showing = new AbortController();
  #timer: number | undefined;
  #closed = false;

  constructor(
    page: Page,
    values: Values,
    visit: Visit | null,
    open: (values: Values, began?: number) => void,
  ) {
    this.#page = page;
    this.#values = values;
    this.#visit = visit;
    this.#form = new Form(page, values, (name, value) => this.#edit(name, value));
    this.#form.show(values, undefined);
    this.#run.textContent = page.name === "model" ? "Run" : "Calculate";
    this.#stop.hidden = true;

    const examples = examplesView(page, open);
    const jump = button("Examples", () => examples.querySelector("button")?.focus(), "link jump");
    const buttons = el("div", { className: "actions" }, this.#run, this.#stop, jump);
    const form = el("form", {}, this.#form.common, this.#form.rare, buttons);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#press();
    };
    form.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#press();
    };
    const question = el(
      "section",
      { className: "question" },
      el("h1", {}, page.heading),
      el("p", {}, page.introduction),
      form,
    );
    this.#output = el(
      "section",
      { className: "output", ariaLabel: "Answer" },
      this.#status.element,
      this.#message,
      this.#answer,
    );
    this.element = el("div", { className: `bench ${page.name}` }, question, this.#output, examples);

    if (visit && this.#isExample()) this.#allowed = values.code;
    if (this.#mayRun()) {
      this.#ask();
    } else {
      prefetch(page.libraries);
      if (!visit) form.before(el("p", { className: "caution", role: "note" }, LINKED));
      this.#say("Press Run to see the odds.");
    }
  }

  close(): void {
    this.#closed = true;
    this.#callOff();
    this.#showing.abort();
    this.#form.destroy();
    if (this.#tainted) reset();
  }

  #isExample(): boolean {
    return this.#page.examples.some(({ values }) => values.code === this.#values.code);
  }

  #mayRun(): boolean {
    return this.#values.code === this.#allowed;
  }

  #press(): void {
    this.#allowed = this.#values.code;
    this.#tainted ||= !this.#isExample();
    this.element.querySelector(".caution")?.remove();
    this.#ask();
    if (this.#output.offsetTop > this.#run.offsetTop) this.#run.scrollIntoView({ block: "start" });
  }

  #edit(name: string, value: string): void {
    const values = { ...this.#values, [name]: value };
    this.#values = { ...values, ...this.#page.follow?.(name, values, this.#inputs) };
    this.#form.show(this.#values, this.#inputs);
    const began = this.#visit?.began ?? Date.now();
    this.#visit = { began };
    keep(this.#page.name, { began, values: this.#values });
    this.#record();
    this.#callOff();
    this.#answer.classList.add("stale");
    if (this.#mayRun()) this.#timer = window.setTimeout(() => this.#ask(), PAUSE);
    else if (this.#answer.firstChild) this.#say("The model has changed. Press Run for its odds.");
  }

  /** Puts the question in the address. */
  async #record(): Promise<void> {
    const values = this.#values;
    const link = await writeLink(this.#page.name, values);
    if (!this.#closed && values === this.#values) history.replaceState(this.#visit, "", link);
  }

  async #ask(): Promise<void> {
    this.#callOff();
    this.#record();
    this.#form.mark();
    fill(this.#message);
    this.#answer.classList.add("stale");
    const command = commandOf(this.#page, this.#values);
    if (typeof command === "string") return this.#say(command);

    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.#stop.hidden = false;
    this.#output.ariaBusy = "true";
    this.#status.tell({ type: "started" });
    const listen = (news: News) => {
      if (news.type === "inputs") return this.#offer(news);
      this.#status.tell(news);
      if (news.type === "progress") return;
      clearTimeout(this.#timer);
      if (news.type === "started")
        this.#timer = window.setTimeout(() => this.#status.add(tooLargeView(command)), LONG);
    };
    try {
      const [reply, tools] = await Promise.all([
        ask({ command, libraries: this.#page.libraries, signal, listen }),
        drawing(),
      ]);
      if (!reply || signal.aborted) return;
      if (reply.type === "answer") this.#show(reply, command, tools);
      else this.#fail(reply, command);
    } catch (error) {
      if (signal.aborted) return;
      fill(this.#message, failureView(`The answer could not be shown. Try reloading.\n${error}`));
    }
    this.#callOff();
  }

  #offer(inputs: Inputs): void {
    const changes = Object.entries(this.#page.settle?.(this.#values, inputs) ?? {});
    const changed = changes.some(([name, value]) => (value ?? "") !== (this.#values[name] ?? ""));
    this.#inputs = inputs;
    this.#values = { ...this.#values, ...Object.fromEntries(changes) };
    this.#form.show(this.#values, inputs);
    if (changed) this.#ask();
  }

  #show(answer: Answer, command: Command, tools: Awaited<ReturnType<typeof drawing>>): void {
    this.#showing.abort();
    this.#showing = new AbortController();
    const asked = this.#values;
    const view = answerView(answer, {
      command,
      drawing: tools,
      factsLast: this.#page.factsLast,
      signal: this.#showing.signal,
      link: async () =>
        new URL(
          await writeLink(this.#page.name, { ...asked, view: this.#values.view }),
          location.href,
        ).href,
      view: () => this.#values.view,
      onView: (view) => {
        this.#values = { ...this.#values, view };
        this.#record();
      },
    });
    fill(this.#answer, view);
    this.#answer.classList.remove("stale");
  }

  #fail(failure: Failure, command: Command): void {
    const [whole, flag] = /^(?:Invalid value for ')?(--[a-z-]+)'?/.exec(failure.message) ?? [""];
    const field = this.#page.fields.find((each) => flag && each.flag === flag);
    const text = field ? field.label + failure.message.slice(whole.length) : failure.message;
    const message = text.replace(/with --set \w+=VALUE/, "under Parameters");
    fill(this.#message, failureView(message, failure.too_large ? command : undefined));
    this.#form.mark(failure.line ?? this.#page.lineOf?.(failure, this.#values), field);
  }

  #say(text: string, ...more: HTMLElement[]): void {
    fill(
      this.#message,
      el("div", { className: "remark" }, el("p", { role: "status" }, text), ...more),
    );
  }

  #halt(): void {
    this.#callOff();
    reset();
    const command = commandOf(this.#page, this.#values);
    this.#say("Stopped.", ...(typeof command === "string" ? [] : [tooLargeView(command)]));
  }

  #callOff(): void {
    clearTimeout(this.#timer);
    this.#asking.abort();
    this.#status.hide();
    this.#output.ariaBusy = "false";
    if (document.activeElement === this.#stop) this.#run.focus();
    this.#stop.hidden = true;
  }
}
