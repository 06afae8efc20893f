// What needs no browser: the site's size, and its compiler's bytes.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { exampleFiles, tour } from "../scripts/examples.ts";
import { SITE } from "../scripts/paths.ts";
import { about } from "../src/compiler/protocol.ts";
import { splitWords } from "../src/run/words.ts";
import { native } from "./command.ts";
import { ask } from "./compiler.ts";

test("the whole site is under 2 MB compressed", (context) => {
  const total = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(`${SITE}/${name}`)).length, 0);
  context.diagnostic(`${total} bytes with gzip`);
  assert.ok(total < 2_000_000);
});

for (const target of ask("targets", {})) {
  test(`every example has the command's bytes for ${target}`, () => {
    let built = 0;
    for (const { title, source } of [...tour(), ...exampleFiles()]) {
      const [ours, theirs] = [ask("executable", about(source, target)).product, native(source, target)];
      assert.ok(ours && theirs ? theirs.equals(ours) : ours === theirs, title);
      if (ours) built++;
    }
    assert.ok(built > tour().length);
  });
}

test("offsets count as JavaScript does, past a byte-order mark and wide characters", () => {
  const source = '\ufeffPrint "é𝄞\ud800". Print missing.';
  const [problem] = ask("analyse", about(source, "x86_64")).problems;
  assert.equal(source.slice(problem?.from, problem?.to), "missing");
});

test("arguments are split as a shell splits them", () => {
  assert.deepEqual(splitWords(String.raw` a  'b c'"d\"" e\ f '' $HOME "\n"`), [
    "a",
    'b cd"',
    "e f",
    "",
    "$HOME",
    "\\n",
  ]);
  assert.throws(() => splitWords("it's"), /never closed/);
});
