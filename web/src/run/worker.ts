// A program's thread. It lasts for one run, and Stop ends it from outside.

import { messageOf } from "../errors.ts";
import { execute } from "./wasi.ts";

export interface Job {
  executable: Uint8Array<ArrayBuffer>;
  words: string[];
  input: string;
}

export interface Chunk {
  text: string;
  isError: boolean;
}

export type Ending = { status: number; milliseconds: number } | { failure: string };

const MOST_OUTPUT_BYTES = 2_000_000;
/** The page cannot tell a running program to wait, so the program paces itself. */
const WRITES_PER_MILLISECOND = 20;

// Only WebAssembly can make shared memory on a page that is served with no special headers.
const alarm = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);

function sleep(milliseconds: number): void {
  Atomics.wait(alarm, 0, 0, milliseconds);
}

function run({ executable, words, input }: Job): Ending {
  const decoder = () => new TextDecoder("utf-8", { ignoreBOM: true });
  const [output, errors] = [decoder(), decoder()];
  const send = (text: string, isError: boolean) => {
    postMessage({ text, isError } satisfies Chunk);
  };
  let room = MOST_OUTPUT_BYTES;
  let writes = 0;
  function write(bytes: Uint8Array, isError: boolean) {
    send((isError ? errors : output).decode(bytes.subarray(0, room), { stream: true }), isError);
    room -= bytes.length;
    if (room < 0) throw new Error(`its output passed ${MOST_OUTPUT_BYTES / 1e6} MB`);
    if (++writes % WRITES_PER_MILLISECOND === 0) sleep(1);
  }

  const started = performance.now();
  try {
    const status = execute(executable, { words, input: new TextEncoder().encode(input), write, sleep });
    // What is left is the start of a character whose end never came.
    send(output.decode(), false);
    send(errors.decode(), true);
    return { status, milliseconds: performance.now() - started };
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

addEventListener("message", (event: MessageEvent<Job>) => {
  postMessage(run(event.data));
});
