// The programs of the page's menu, read from docs/tour.md and examples/.

import { readdirSync, readFileSync } from "node:fs";
import { Lexer, type MarkedToken } from "marked";
import type { Example, Program } from "../src/program.ts";
import { project } from "./paths.ts";

const POEM =
  "the owl and the pussy-cat went to sea\nin a beautiful pea-green boat\nthey took some honey\nand plenty of money\n";

/** Something for the filters to work on. */
const SAMPLES: Record<string, Partial<Program>> = {
  "cat.vox": { input: POEM },
  "csv.vox": { input: 'city,motto\nOslo,"Unanimiter, et constanter"\n' },
  "grep.vox": { input: POEM, arguments: "oney" },
  "json.vox": { input: '{\n  "city": "Oslo",\n  "stops": [1, 2.5, null]\n}\n' },
  "lisp.vox": { input: "(define (square n) (* n n))\n(square 12)\n" },
  "sort.vox": { input: POEM },
  "wc.vox": { input: POEM },
  "yaml.vox": { input: "city: Oslo\nstops:\n  - Bergen\n  - Voss\n" },
};

type Step = Example & { output: string };

/** Each `vox` block, with the paragraphs that lead up to it and the blocks that belong to it. */
export function tour(): Step[] {
  const steps: Step[] = [];
  let heading = "";
  let paragraphs: string[] = [];
  for (const token of Lexer.lex(readFileSync(project("docs/tour.md"), "utf8")) as MarkedToken[]) {
    if (token.type === "heading") [heading, paragraphs] = [token.text, []];
    if (token.type === "paragraph") paragraphs.push(token.text);
    if (token.type !== "code") continue;
    const [fence, text] = [token.lang?.split(" ")[0], `${token.text}\n`];
    if (fence === "vox") {
      const title = `${steps.length + 1}. ${heading}`;
      const guide = paragraphs.splice(0).join("\n\n");
      steps.push({ group: "The tour", title, guide, source: text, arguments: "", input: "", output: "" });
    }
    const step = steps.at(-1);
    if (step && fence === "arguments") step.arguments = token.text;
    if (step && (fence === "input" || fence === "output")) step[fence] = text;
  }
  return steps;
}

export function exampleFiles(): { title: string; source: string }[] {
  const names = readdirSync(project("examples")).filter((name) => name.endsWith(".vox"));
  return names.sort().map((title) => ({ title, source: readFileSync(project(`examples/${title}`), "utf8") }));
}

export function examples(runsInBrowser: (source: string) => boolean): Example[] {
  const files = exampleFiles().map((file) => ({
    group: runsInBrowser(file.source) ? "Examples" : "Examples to download for Linux",
    arguments: "",
    input: "",
    ...file,
    ...SAMPLES[file.title],
  }));
  return [...tour(), ...files.sort((one, other) => one.group.localeCompare(other.group))];
}
