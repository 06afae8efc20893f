// Runs WASI modules one after another, for the compiler's tests: see fuzz/node/. Node is given this file as it is, so
// every type in it must be inferred.
//
// A request is a line of fields between NULs: a folder for the three streams, the one folder that the module is given,
// the module, and its arguments. The answer is a line with its exit status, or "trap".

import { appendFileSync, openSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { WASI } from "node:wasi";

for await (const request of createInterface({ input: process.stdin })) {
  const [streams = "", folder = "", module = "", ...rest] = request.split("\0");
  const host = new WASI({
    version: "preview1",
    args: [module, ...rest],
    env: process.env,
    preopens: { [folder]: folder },
    stdin: openSync(`${streams}/input`, "r"),
    stdout: openSync(`${streams}/output`, "a"),
    stderr: openSync(`${streams}/errors`, "a"),
  });
  try {
    const imports = { wasi_snapshot_preview1: host.wasiImport };
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(module)), imports);
    const { memory, _start: start, out_of_stack: outOfStack } = exports;
    const _start = () => {
      try {
        if (typeof start === "function") Reflect.apply(start, null, []);
      } catch (error) {
        if (error instanceof RangeError && typeof outOfStack === "function") Reflect.apply(outOfStack, null, []);
        throw error;
      }
    };
    console.log(String(host.start({ exports: { memory, _start } })));
  } catch (error) {
    appendFileSync(`${streams}/errors`, String(error instanceof Error ? error.stack : error));
    console.log("trap");
  }
}
