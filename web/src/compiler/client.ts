// The page's side of the compiler's thread.

import type { Answer, Kind, Question } from "./protocol.ts";
import type { Reply, Request } from "./worker.ts";

export class Compiler {
  #worker: Worker | undefined;
  /** Requests go one at a time, so that a failure takes only its own request with it. */
  #queue: Promise<unknown> = Promise.resolve();

  /** The `signal` withdraws the request, even if the compiler is in the middle of it. */
  ask<K extends Kind>(kind: K, question: Question<K>, signal?: AbortSignal): Promise<Answer<K>> {
    const answer = this.#queue.then(() => this.#send({ kind, question }, signal));
    this.#queue = answer.catch(() => undefined);
    return answer as Promise<Answer<K>>;
  }

  async #send(request: Request, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const worker = (this.#worker ??= new Worker("compiler.js"));
    const reply = await new Promise<Reply>((resolve) => {
      worker.onmessage = (event: MessageEvent<Reply>) => {
        resolve(event.data);
      };
      worker.onerror = () => {
        resolve({ failure: "The compiler did not load." });
      };
      signal?.addEventListener("abort", () => {
        resolve({ failure: "Stopped." });
      });
      worker.postMessage(request);
    });
    if ("answer" in reply) return reply.answer;
    worker.terminate();
    this.#worker = undefined;
    throw new Error(reply.failure);
  }
}
