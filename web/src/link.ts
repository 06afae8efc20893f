// A link holds its program in the fragment, which a browser sends to no server: JSON, deflated, in base64url.

import { asProgram, type Program } from "./program.ts";

export const LINK_PREFIX = "#program=";
const MOST_BYTES = 1_000_000;
const TOO_LARGE = `A link holds at most ${MOST_BYTES / 1e6} MB of text.`;
/** Deflate expands a thousandfold at most, so a slice of this size cannot pass the limit by much. */
const SLICE_BYTES = 1024;

export async function pack(program: Program): Promise<string> {
  const json = new Blob([JSON.stringify(program)]);
  if (json.size > MOST_BYTES) throw new RangeError(TOO_LARGE);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return LINK_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(fragment: string): Promise<Program> {
  const program = await inflate(fragment.slice(LINK_PREFIX.length)).then(asProgram, (error: unknown) => {
    if (error instanceof RangeError) throw error;
  });
  if (!program) throw new Error("This link is damaged. It may have been cut short.");
  return program;
}

async function inflate(base64: string): Promise<unknown> {
  const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let offset = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset < packed.length) controller.enqueue(packed.subarray(offset, (offset += SLICE_BYTES)));
      else controller.close();
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts = [];
  for (let size = 0, part; !(part = await reader.read()).done; parts.push(part.value)) {
    size += part.value.length;
    if (size > MOST_BYTES) throw new RangeError(TOO_LARGE);
  }
  return JSON.parse(await new Blob(parts).text());
}
