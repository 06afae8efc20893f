// The listing, in which the code of the source's current line is marked.

import { Decoration, EditorView, MatchDecorator } from "@codemirror/view";
import { PROGRAM_NAME } from "../compiler/protocol.ts";
import { marks, matching, setMarks } from "./marks.ts";
import { mount, readOnly, replaceAll } from "./view.ts";

/** The comment above a sentence's code, with the number of its line if that is in the program. */
const SENTENCE = new RegExp(
  String.raw`^\s*(?:;+|@|#|//) (?:${PROGRAM_NAME}\.vox:(\d+):|entering or leaving|.*\.vox:\d+:)`,
);
const CURRENT = Decoration.line({ class: "current-sentence" });

/** Loose enough for the syntax of every target. */
const TOKENS = {
  string: /"(?:\\.|[^"\\])*"/,
  comment: /(?:;|\/\/|[@#](?= |$)).*/,
  function: /^\S+:/,
  keyword: /^\s+\(?[a-z][\w.]*/,
  number: /(?<![\w.$])-?\d\w*/,
};

const decorator = new MatchDecorator({
  regexp: new RegExp(
    Object.values(TOKENS)
      .map(({ source }) => `(${source})`)
      .join("|"),
    "g",
  ),
  decoration: (match) => Decoration.mark({ class: Object.keys(TOKENS).find((_, index) => match[index + 1]) ?? "" }),
});

export class Assembly {
  readonly #view: EditorView;

  constructor(readonly host: HTMLElement) {
    this.#view = mount(host, "Assembly", "", [readOnly, matching(decorator), marks]);
  }

  /** What is shown is out of date, until the next `show`. */
  expire(): void {
    this.host.ariaBusy = "true";
  }

  show(text: string): void {
    this.host.ariaBusy = "false";
    this.#view.dispatch({ changes: replaceAll(this.#view, text), effects: setMarks.of([]) });
  }

  follow(sourceLine: number): void {
    const lines = [];
    let [offset, isCurrent] = [0, false];
    for (const text of this.#view.state.doc.iterLines()) {
      const sentence = SENTENCE.exec(text);
      if (sentence || text === "") isCurrent = Number(sentence?.[1]) === sourceLine;
      if (isCurrent) lines.push(CURRENT.range(offset));
      offset += text.length + 1;
    }
    const scroll = lines.slice(0, 1).map(({ from }) => EditorView.scrollIntoView(from, { y: "start", yMargin: 60 }));
    this.#view.dispatch({ effects: [setMarks.of(lines), ...scroll] });
  }
}
