import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import { grammar, project, reservedWords } from "../scripts/grammar.ts";

const engine = readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const loaded = new Registry({
  onigLib: loadWASM(engine).then(() => ({ createOnigScanner, createOnigString })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(JSON.stringify(grammar()), "vox.json")),
}).loadGrammar("source.vox");

/** Each token that has a scope, as `text=scope`, and how many rules are left open. */
async function tokenise(source: string) {
  const vox = await loaded;
  assert.ok(vox);
  const tokens: string[] = [];
  let state = INITIAL;
  for (const line of source.split("\n")) {
    const result = vox.tokenizeLine(line, state);
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      const scope = scopes.at(-1)?.replace(/\.vox$/, "") ?? "source";
      if (scope !== "source") tokens.push(`${line.slice(startIndex, endIndex)}=${scope}`);
    }
    state = result.ruleStack;
  }
  return { tokens, open: state.depth - 1 };
}

async function assertTokens(source: string, tokens: string[]) {
  assert.deepEqual(await tokenise(source), { tokens, open: 0 });
}

test("every spelling of a reserved word is one token, in either case", async () => {
  const spellings = reservedWords().flat();
  assert.ok(spellings.includes("print") && spellings.includes("bit-shift-left"));
  for (const word of [...spellings, ...spellings.map((word) => word.toUpperCase())]) {
    assert.match((await tokenise(word)).tokens.join(" "), new RegExp(`^${word}=(keyword|storage|constant)\\S+$`));
  }
});

test("no keyword or number is found inside a name", () =>
  assertTokens("printer reprint print-out row_2 éif x-1 if_", []));

test("words and literals have their kinds", () =>
  assertTokens("If x isn't -2.5e3 or 0xFF, return a list, 'A' no", [
    "If=keyword.control",
    "isn't=keyword.other",
    "-2.5e3=constant.numeric",
    "or=keyword.operator.word",
    "0xFF=constant.numeric",
    "return=keyword.control",
    "a=keyword.other",
    "list=storage.type",
    "'A'=constant.character",
    "no=constant.language",
  ]));

test("an apostrophe is a possessive or a quote, as the lexer has it", () =>
  assertTokens("crew's x 'night crew's y 'if''s z '\"' '('", [
    "'s=keyword.other.possessive",
    "'night crew'=variable.other.quoted",
    "s=keyword.other.possessive",
    "'if'=variable.other.quoted",
    "'s=keyword.other.possessive",
    "'\"'=constant.character",
    "'('=constant.character",
  ]));

test("comments nest and span lines", async () => {
  const { tokens, open } = await tokenise('#!/usr/bin/env vox\n(if (a) "\nif) 1');
  assert.equal(open, 0);
  assert.deepEqual(
    tokens.filter((token) => !token.includes("=comment")),
    ["1=constant.numeric"],
  );
});

test("a text has escapes and holes", () =>
  assertTokens(String.raw`"\n{{(if{1\"}\"}"`, [
    '"=string.quoted.double',
    String.raw`\n=constant.character.escape`,
    "{{=constant.character.escape",
    "(if=string.quoted.double",
    "{=punctuation.section.embedded",
    "1=constant.numeric",
    String.raw`\"}\"=string.quoted.double`,
    "}=punctuation.section.embedded",
    '"=string.quoted.double',
  ]));

test("a hole that is never closed ends with its text", async () => {
  const { tokens, open } = await tokenise('"{ {x" 1');
  assert.deepEqual([tokens.at(-1), open], ["1=constant.numeric", 0]);
});

test("no text or comment is left open in the examples or the standard modules", async () => {
  for (const folder of ["examples", "src/modules"].map((folder) => join(project, folder))) {
    const names = readdirSync(folder).filter((name) => name.endsWith(".vox"));
    assert.ok(names.length > 0);
    for (const name of names) {
      assert.equal((await tokenise(readFileSync(join(folder, name), "utf8"))).open, 0, name);
    }
  }
});
