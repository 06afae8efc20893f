// Colours, problems, hover and completion. Every answer is the compiler's.

import { autocompletion, snippet, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import { lintKeymap, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import type { EditorState, Extension } from "@codemirror/state";
import { activateHover, Decoration, hoverTooltip, keymap, type EditorView } from "@codemirror/view";
import type { Compiler } from "../compiler/client.ts";
import type * as protocol from "../compiler/protocol.ts";
import { about } from "../compiler/protocol.ts";
import { element, markdown, message } from "../dom.ts";
import { marks, setMarks } from "./marks.ts";

export function language(compiler: Compiler, target: () => string): Extension {
  // A failure of the compiler is told once, among the problems.
  const ask = <K extends "hover" | "complete">(kind: K, { doc }: EditorState, offset: number) =>
    compiler.ask(kind, { ...about(doc.toString(), target()), offset }).catch(() => null);

  const hover = hoverTooltip(
    async (view, offset) => {
      const found = await ask("hover", view.state, offset);
      const create = () => ({ dom: description(found?.code, found?.markdown) });
      return found && { pos: found.from, end: found.to, create };
    },
    { hideOnChange: true },
  );
  function hoverAtCursor(view: EditorView) {
    activateHover(view, view.state.selection.main.head, 1, { until: (it) => it.docChanged || !!it.selection });
    return true;
  }

  async function complete(context: CompletionContext) {
    if (!context.explicit && !context.matchBefore(/[\p{L}_']$|'s $/u)) return null;
    const found = await ask("complete", context.state, context.pos);
    if (!found?.items.length) return null;
    // CodeMirror's own filter takes any letters in order, which nearly every long sentence has.
    const typed = context.state.sliceDoc(found.from, context.pos).toLowerCase();
    const hasTyped = ({ label }: protocol.Completion) =>
      [" ", "'"].some((before) => ` ${label.toLowerCase()}`.includes(before + typed));
    return { from: found.from, options: found.items.filter(hasTyped).map(option) };
  }

  return [
    marks,
    hover,
    autocompletion({ override: [complete], icons: false, optionClass: (it) => it.type ?? "" }),
    keymap.of([{ key: "Mod-i", run: hoverAtCursor }, ...lintKeymap]),
  ];
}

function description(code = "", text = ""): HTMLElement {
  return element("div", { className: "description" }, code && element("pre", {}, code), ...markdown(text));
}

function option(item: protocol.Completion): Completion {
  return {
    label: item.label,
    type: item.kind,
    detail: item.kind === "keyword" ? "" : item.detail,
    apply: item.snippet === null ? item.text : snippet(item.snippet),
    ...(item.markdown && { info: () => description("", item.markdown) }),
  };
}

export function showColours(view: EditorView, highlights: protocol.Highlight[]): void {
  const coloured = highlights.map(({ from, to, kind }) => Decoration.mark({ class: kind }).range(from, to));
  view.dispatch({ effects: setMarks.of(coloured) });
}

export function underline(view: EditorView, problems: protocol.Problem[]): void {
  const diagnostic = (problem: protocol.Problem): Diagnostic => ({
    ...problem,
    renderMessage: () => explanation(problem),
  });
  view.dispatch(setDiagnostics(view.state, problems.map(diagnostic)));
}

export function explanation(problem: protocol.Problem): HTMLElement {
  const notes = problem.notes.map((note) => element("small", {}, ...message(note)));
  return element("span", { className: "explanation" }, ...message(problem.message), ...notes);
}
