// The compiler's thread. It answers one request at a time, and the page replaces it after a failure.

import { decompress } from "brotli/decompress";
import { isStackOverflow, messageOf } from "../errors.ts";
import { instantiate } from "./instance.ts";
import { PACKED_COMPILER, type Kind, type Question } from "./protocol.ts";

export interface Request {
  kind: Kind;
  question: Question<Kind>;
}

export type Reply = { answer: unknown } | { failure: string };

const loading = fetch(PACKED_COMPILER).then(async (response) => {
  if (!response.ok) throw new Error(`${PACKED_COMPILER} did not load (${response.status})`);
  const packed = new Uint8Array(await response.arrayBuffer());
  return instantiate(decompress(packed) as Uint8Array<ArrayBuffer>);
});

async function reply({ kind, question }: Request): Promise<Reply> {
  try {
    return { answer: (await loading)(kind, question) };
  } catch (error) {
    return {
      failure: isStackOverflow(error)
        ? "This program is nested too deeply for a browser's stack. The vox command takes more."
        : `The compiler failed: ${messageOf(error)}`,
    };
  }
}

addEventListener("message", (event: MessageEvent<Request>) => {
  void reply(event.data).then((it) => {
    postMessage(it);
  });
});
