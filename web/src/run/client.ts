// The page's side of a program's thread.

import type { Chunk, Ending, Job } from "./worker.ts";

/** Runs a program until it ends, or until the `signal` stops it. */
export async function launch(job: Job, print: (chunk: Chunk) => void, signal: AbortSignal): Promise<Ending> {
  signal.throwIfAborted();
  const worker = new Worker("runner.js");
  const ending = await new Promise<Ending | undefined>((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Chunk | Ending>) => {
      if ("text" in data) print(data);
      else resolve(data);
    };
    worker.onerror = () => {
      resolve({ failure: "its thread did not start" });
    };
    signal.addEventListener("abort", () => {
      resolve(undefined);
    });
    worker.postMessage(job);
  });
  worker.onmessage = null;
  worker.terminate();
  if (!ending) throw signal.reason;
  return ending;
}
