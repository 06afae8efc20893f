// Calls the compiler's WebAssembly module. compiler/src/lib.rs describes the interface.

import type { Answer, Kind, Question } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  answer(length: number): void;
}

/** After it has thrown, the compiler is in no state to be asked again. */
export type Ask = <K extends Kind>(kind: K, question: Question<K>) => Answer<K>;

export async function instantiate(module: BufferSource): Promise<Ask> {
  let request = new Uint8Array();
  let reply: unknown;
  const bytes = (address: number, length: number) =>
    new Uint8Array(compiler.memory.buffer, address >>> 0, length >>> 0);
  const text = (address: number, length: number) => new TextDecoder().decode(bytes(address, length));

  const page = {
    read_request(address: number) {
      bytes(address, request.length).set(request);
    },
    reply(address: number, length: number) {
      reply = JSON.parse(text(address, length));
    },
    attach_product(address: number, length: number) {
      Object.assign(reply as object, { product: bytes(address, length).slice() });
    },
    panicked(address: number, length: number) {
      throw new Error(text(address, length));
    },
  };
  const { instance } = await WebAssembly.instantiate(module, { page });
  const compiler = instance.exports as unknown as Exports;

  return <K extends Kind>(kind: K, question: Question<K>) => {
    request = new TextEncoder().encode(JSON.stringify({ kind, ...question }));
    compiler.answer(request.length);
    return reply as Answer<K>;
  };
}
