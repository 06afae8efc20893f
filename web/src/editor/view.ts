// What the source, the output and the assembly have in common. Each is a CodeMirror view, which draws
// only the lines in sight, so no amount of text slows the page.

import { standardKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import styles from "./editor.css" with { type: "text" };

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** In a shadow root, CodeMirror needs no `<style>` element, which the page's policy would refuse. */
export function mount(host: HTMLElement, label: string, doc: string, extensions: Extension): EditorView {
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  const common = [
    highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2066-\u2069]/ }),
    keymap.of(searchKeymap),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
  return new EditorView({ parent: root, root, doc, extensions: [extensions, common] });
}

/** It takes the focus and has a cursor, but brings up no keyboard on a phone. */
export const readOnly: Extension = [
  EditorState.readOnly.of(true),
  EditorState.lineSeparator.of("\n"),
  EditorView.contentAttributes.of({ inputmode: "none" }),
  keymap.of(standardKeymap),
];

export function replaceAll(view: EditorView, insert: string) {
  return { from: 0, to: view.state.doc.length, insert };
}
