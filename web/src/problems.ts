// The list of errors and warnings under the source. Unlike a tooltip, it needs no mouse.

import type { TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Problem } from "./compiler/protocol.ts";
import { button, byId, element } from "./dom.ts";
import { explanation, underline } from "./editor/language.ts";

const MOST_LISTED = 50;

const list = byId("problems", HTMLElement);

export function showProblems(view: EditorView, problems: Problem[]): void {
  const { doc } = view.state;
  underline(view, problems);

  // Its offsets hold only until the next change.
  const action = (label: string, spec: TransactionSpec) =>
    button(label, () => {
      if (view.state.doc === doc) view.dispatch({ ...spec, scrollIntoView: true });
      view.focus();
    });
  const row = (problem: Problem) =>
    element(
      "li",
      { className: problem.severity },
      action(`Line ${doc.lineAt(problem.from).number}`, { selection: { anchor: problem.from, head: problem.to } }),
      explanation(problem),
      problem.fix.length > 0 ? action("Fix", { changes: problem.fix }) : "",
    );
  const errorsFirst = problems.toSorted((one, other) => one.severity.localeCompare(other.severity));
  const unlisted = problems.length - MOST_LISTED;
  list.replaceChildren(...errorsFirst.slice(0, MOST_LISTED).map(row));
  if (unlisted > 0) list.append(element("li", {}, `and ${unlisted} more`));
}
