/** Asks Python one question at a time, and brings it the libraries that it turns out to need. */

import { CORE, download, HOMES, workerScript } from "./downloading.ts";
import type { Answer, Command, Failure, Inputs, Progress, Reply } from "./messages.ts";
import { Sandbox } from "./sandbox.ts";

export type News =
  | Inputs
  | Progress
  | { type: "loading"; done: number; total: number }
  | { type: "starting" }
  | { type: "started" };

export interface Question {
  command: Command;
  /** Downloads to fetch at once, so as not to wait until Python asks for them. */
  libraries: string[];
  signal: AbortSignal;
  listen: (news: News) => void;
}

/** How long an unwanted question may run on, in milliseconds, to spare starting Python again. */
const GRACE = 2500;

let sandbox: Sandbox | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The reply, or nothing if the question was called off. */
export function ask(question: Question): Promise<Answer | Failure | undefined> {
  const reply = queue.then(() => answer(question)).catch(unloaded);
  queue = reply;
  return reply.then((ending) => (question.signal.aborted ? undefined : ending));
}

/** Throws the interpreter away, with whatever it is running and whatever a model did to it. */
export function reset(): void {
  sandbox?.close();
  sandbox = undefined;
}

/** Fetches what a question will need, while its reader makes up their mind. */
export function prefetch(libraries: string[]): void {
  download([...CORE, ...libraries], () => {}).catch(() => {});
}

async function answer(question: Question): Promise<Answer | Failure | undefined> {
  const { command, signal } = question;
  const listen = (news: News) => signal.aborted || question.listen(news);
  const wanted = [...CORE, ...question.libraries];
  while (!signal.aborted) {
    const [script, all] = await Promise.all([
      workerScript(),
      download(wanted, (done, total) => done < total && listen({ type: "loading", done, total })),
    ]);
    if (signal.aborted) return;
    sandbox ??= new Sandbox(script);
    const { has } = sandbox;
    const fresh = Object.entries(all).filter(([name]) => !has.has(name));
    const waiting = [...HOMES].flatMap(([module, name]) =>
      has.has(name) || wanted.includes(name) ? [] : module,
    );
    listen({ type: has.size ? "started" : "starting" });

    let timer: number | undefined;
    let running = false;
    const giveUp = () => {
      if (running && signal.aborted) timer ??= window.setTimeout(reset, GRACE);
    };
    signal.addEventListener("abort", giveUp);
    const request = { ...command, downloads: Object.fromEntries(fresh), waiting };
    const ending = await sandbox.send(request, (reply: Reply) => {
      running = true;
      giveUp();
      if (["started", "inputs", "progress"].includes(reply?.type)) listen(reply as News);
    });
    running = false;
    clearTimeout(timer);

    if (ending.type === "answer" || ending.type === "failure") return ending;
    if (ending.type === "needs" && waiting.includes(ending.module)) {
      wanted.push(HOMES.get(ending.module) as string);
    } else {
      reset();
      const reason = ending.type === "crash" ? String(ending.message).trim().split("\n").pop() : "";
      const message = /call stack|recursion/i.test(reason ?? "")
        ? "The calls went deeper than a browser allows. Does a function call itself without end?"
        : `Python gave up, perhaps for lack of memory. ${reason}`;
      return failure(message, true);
    }
  }
}

function unloaded(error: Error): Failure {
  return failure(`Python could not be loaded (${error.message}). Try again, or reload.`, false);
}

function failure(message: string, too_large: boolean): Failure {
  return { type: "failure", message, line: null, too_large };
}
