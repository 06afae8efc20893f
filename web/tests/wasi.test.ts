// The page's WASI, held to what the compiler's own test programs do on Linux.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { project } from "../scripts/paths.ts";
import { about, BROWSER_TARGET } from "../src/compiler/protocol.ts";
import { execute } from "../src/run/wasi.ts";
import { ask } from "./compiler.ts";

/** Undefined if the program cannot be built for WASI. */
function run(source: string, words: string[] = [], input: Uint8Array = new Uint8Array()) {
  const { product } = ask("executable", about(source, BROWSER_TARGET));
  if (!product) return undefined;
  const printed: Uint8Array[] = [];
  const status = execute(product, {
    words: ["program", ...words],
    input,
    write: (bytes, isError) => isError || printed.push(bytes.slice()),
    sleep: (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds),
  });
  return { status, output: Buffer.concat(printed).toString() };
}

/** One reads `PATH`, and the other must start below the root. */
const NEED_A_SHELL = ["variable_is_not_found_by_a_prefix_of_its_name", "paths_follow_the_current_directory"];

for (const topic of ["arguments", "files", "time"]) {
  test(`the test programs about ${topic} do as on Linux`, async (context) => {
    const folder = project(`tests/programs/${topic}`);
    let count = 0;
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".expected"))) {
      const name = file.replace(/\.expected$/, "");
      if (NEED_A_SHELL.includes(name)) continue;
      const part = (kind: string) => {
        const path = `${folder}/${name}.${kind}`;
        return existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
      };
      const ending = run(part("vox").toString(), part("args").toString().split("\n").slice(0, -1), part("stdin"));
      if (!ending) continue;
      count++;
      await context.test(name, () => {
        assert.deepEqual(ending, { status: Number(part("exit").toString()), output: part("expected").toString() });
      });
    }
    assert.ok(count > 0);
  });
}

test("the disk fills up, and has room again once a file is deleted", () => {
  const source = `a number called one is 1.
    a text called block is "{one:65536}".
    Open a file for writing called large at "large".
    While true, write block to large, on error print the error's reason, break..

    Close large.
    Delete the file "large".
    Write block to the file "small".
    Print the file size of "small".`;
  assert.deepEqual(run(source), { status: 0, output: "no space left on device\n65536\n" });
});
