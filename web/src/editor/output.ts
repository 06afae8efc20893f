// What a program prints.

import { Decoration, EditorView, placeholder } from "@codemirror/view";
import type { Chunk } from "../run/worker.ts";
import { addMarks, marks, setMarks } from "./marks.ts";
import { mount, readOnly, replaceAll } from "./view.ts";

const ERROR = Decoration.mark({ class: "standard-error" });
/** Within this many pixels of the end, the view follows new output. */
const NEAR_END = 40;

export class Output {
  readonly #view: EditorView;
  #pending: Chunk[] = [];

  constructor(host: HTMLElement) {
    const hint = placeholder("What the program prints appears here.");
    this.#view = mount(host, "Output", "", [readOnly, marks, hint, EditorView.lineWrapping]);
  }

  clear(): void {
    this.#pending = [];
    this.#view.dispatch({ changes: replaceAll(this.#view, ""), effects: setMarks.of([]) });
  }

  /** Chunks are gathered, and shown once a frame. */
  print(chunk: Chunk): void {
    if (chunk.text === "") return;
    const last = this.#pending.at(-1);
    if (last?.isError === chunk.isError) last.text += chunk.text;
    else this.#pending.push({ ...chunk });
    if (last) return;
    requestAnimationFrame(() => {
      this.flush();
    });
  }

  flush(): void {
    const { state, scrollDOM } = this.#view;
    const from = state.doc.length;
    const errors = [];
    let insert = "";
    for (const { text, isError } of this.#pending.splice(0)) {
      if (isError) errors.push(ERROR.range(from + insert.length, from + insert.length + text.length));
      insert += text;
    }
    if (insert === "") return;
    const follows = scrollDOM.scrollHeight - scrollDOM.scrollTop - scrollDOM.clientHeight < NEAR_END;
    const scroll = follows ? [EditorView.scrollIntoView(from + insert.length)] : [];
    this.#view.dispatch({ changes: { from, insert }, effects: [addMarks.of(errors), ...scroll] });
  }
}
