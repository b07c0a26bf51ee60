/** One Python interpreter, in a worker inside a frame that has no origin and no network. */

import type { Ending, Reply, Request } from "./messages.ts";

const ENDINGS = ["answer", "failure", "needs", "crash"];

export class Sandbox {
  /** The downloads that it has been sent. */
  readonly has = new Set<string>();
  readonly #frame = document.createElement("iframe");
  readonly #channel = new MessageChannel();
  readonly #closed = new AbortController();
  #listen: (reply: Reply) => void = () => {};

  constructor(script: string) {
    const frame = this.#frame;
    frame.sandbox.add("allow-scripts");
    frame.hidden = true;
    frame.src = "sandbox.html";
    frame.onload = () => frame.contentWindow?.postMessage(script, "*", [this.#channel.port2]);
    this.#channel.port1.onmessage = ({ data }) => this.#listen(data);
    const failed = ({ source }: MessageEvent) => {
      if (source !== frame.contentWindow) return;
      this.#listen({ type: "crash", message: "The browser could not run it." });
    };
    addEventListener("message", failed, { signal: this.#closed.signal });
    document.body.append(frame);
  }

  /** The last reply to a request. `listen` hears those before it. */
  send(request: Request, listen: (reply: Reply) => void): Promise<Ending> {
    for (const name of Object.keys(request.downloads)) this.has.add(name);
    return new Promise((resolve) => {
      this.#listen = (reply) => {
        if (!ENDINGS.includes(reply?.type)) return listen(reply);
        this.#listen = () => {};
        resolve(reply as Ending);
      };
      this.#channel.port1.postMessage(request);
    });
  }

  /** Ends the worker with its frame, whatever it is doing. */
  close(): void {
    this.#listen({ type: "crash", message: "It was stopped." });
    this.#closed.abort();
    this.#channel.port1.close();
    this.#frame.remove();
  }
}
