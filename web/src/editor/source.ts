// The editor in which the program is written. Tab is left to the browser, so that it moves the focus on.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import {
  Decoration,
  MatchDecorator,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { matching } from "./marks.ts";
import { mount } from "./view.ts";

/** The rest of a wrapped line stands a little further in than its start. */
const hangingIndent = new MatchDecorator({
  regexp: /^ {1,24}/g,
  decorate(add, from, to) {
    add(from, from, Decoration.line({ attributes: { style: `--hang: ${to - from + 2}ch` } }));
  },
});

export function sourceEditor(host: HTMLElement, source: string, extensions: Extension): EditorView {
  return mount(host, "Program", source, [
    extensions,
    history(),
    lineNumbers(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    bracketMatching(),
    indentUnit.of("    "),
    EditorView.lineWrapping,
    matching(hangingIndent),
    keymap.of([...defaultKeymap, ...historyKeymap]),
  ]);
}
