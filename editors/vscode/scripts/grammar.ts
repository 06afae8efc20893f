// The TextMate grammar. It colours what the lexer alone can tell, and the server's colours go on top.

import { readFileSync } from "node:fs";
import { join } from "node:path";

export const project = join(__dirname, "../../..");

/** Each of the compiler's reserved words, as its usual spelling and then its others. */
export function reservedWords(): string[][] {
  const source = readFileSync(join(project, "src/syntax/words.rs"), "utf8");
  const table = /const RESERVED: &\[&str\] = &\[([^\]]+)\]/.exec(source)?.[1];
  if (table === undefined) throw new Error("src/syntax/words.rs has no table RESERVED");
  return [...table.matchAll(/"([^"]+)"/g)].map(([, spellings = ""]) => spellings.split(" "));
}

/** By their usual spellings. Any other reserved word is a plain keyword. */
const SCOPES = {
  "keyword.control": "break but continue each exit for if otherwise repeat return see then while",
  "keyword.operator.word":
    "add and bit-and bit-not bit-or bit-shift-left bit-shift-right bit-xor divide modulo multiply not or subtract",
  "storage.type": "boolean buffer file float int list map number text time timer",
  "constant.language": "false nothing true",
};

function keywords() {
  const unsorted = new Map(reservedWords().map((spellings) => [spellings[0], spellings]));
  const take = (word: string) => {
    const spellings = unsorted.get(word);
    if (spellings === undefined) throw new Error(`${word} is not a reserved word`);
    unsorted.delete(word);
    return spellings;
  };
  const rule = (scope: string, words: string[]) => ({
    name: `${scope}.vox`,
    match: String.raw`(?i:${words.join("|")})(?!-?\w)`,
  });
  const sorted = Object.entries(SCOPES).map(([scope, words]) => rule(scope, words.split(" ").flatMap(take)));
  return [...sorted, rule("keyword.other", [...[...unsorted.values()].flat(), "isn't", "aren't"])];
}

export function grammar() {
  const operands = [
    { name: "keyword.other.possessive.vox", match: String.raw`(?<=[\w'"\]}])'[sS](?![\w'])` },
    { name: "constant.character.vox", match: String.raw`'(?:\\x\h\h|\\.|.)'` },
    // In `'night crew's length`, the closing quote serves the possessive too.
    {
      match: String.raw`('[^']+')([sS]\b)?`,
      captures: { 1: { name: "variable.other.quoted.vox" }, 2: { name: "keyword.other.possessive.vox" } },
    },
    { name: "constant.numeric.vox", match: String.raw`-?(?:0[xX]\h+|0[oObB]\d+|\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)` },
    ...keywords(),
    // A name is taken whole, so that no keyword is found inside it.
    { match: String.raw`\w+(?:-\w+)*` },
  ];
  // A hole that is never closed ends with its text.
  const braces = { begin: String.raw`\{`, end: String.raw`\}|(?=")`, patterns: [{ include: "#hole" }] };
  return {
    scopeName: "source.vox",
    patterns: [
      { name: "comment.line.shebang.vox", match: String.raw`\A#!.*` },
      { include: "#comment" },
      { include: "#text" },
      { include: "#operands" },
    ],
    repository: {
      comment: {
        name: "comment.block.vox",
        begin: String.raw`\(`,
        end: String.raw`\)`,
        patterns: [{ include: "#comment" }],
      },
      text: {
        name: "string.quoted.double.vox",
        begin: '"',
        end: '"',
        patterns: [
          { name: "constant.character.escape.vox", match: String.raw`\\x\h\h|\\.|\{\{|\}\}` },
          {
            ...braces,
            name: "meta.embedded.line.vox",
            captures: { 0: { name: "punctuation.section.embedded.vox" } },
          },
        ],
      },
      hole: {
        patterns: [
          { name: "string.quoted.double.vox", match: String.raw`\\"[^"]*?\\"` },
          { match: String.raw`\\.` },
          braces,
          { include: "#operands" },
        ],
      },
      operands: { patterns: operands },
    },
  };
}
