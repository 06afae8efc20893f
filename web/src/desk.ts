// The program that is open: its three fields, its saving, and the menu that swaps it for another.

import { invertedEffects, isolateHistory, undo } from "@codemirror/commands";
import { StateEffect, type Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { byId, button, element, markdown } from "./dom.ts";
import { drafts, lastSheet, rememberForTab, save, type Sheet } from "./drafts.ts";
import { sourceEditor } from "./editor/source.ts";
import { replaceAll } from "./editor/view.ts";
import { dismiss, notify } from "./notice.ts";
import { asProgram, type Example, type Program } from "./program.ts";

/** The build fills this in from docs/tour.md and examples/. */
declare const EXAMPLES: Example[];

const EMPTY: Program = { source: "", arguments: "", input: "" };
const LONGEST_TITLE = 40;

/** Opening is a step in the editor's history, so undoing it brings back all three fields. */
const opening = StateEffect.define<{ before: Sheet; after: Sheet }>();
const undoable = invertedEffects.of(({ effects }) =>
  effects.flatMap((it) => (it.is(opening) ? opening.of({ before: it.value.after, after: it.value.before }) : [])),
);

const sheetOf = (example?: Example): Sheet => ({ program: asProgram(example) ?? EMPTY, example: example?.title ?? "" });

const titleOf = ({ source }: Program) => source.trimStart().slice(0, LONGEST_TITLE).replace(/\n.*/s, "");

export class Desk {
  readonly view: EditorView;
  /** Called when a field changes, or another program is opened. */
  onchange?: (isAnother: boolean) => void;

  #sheet = lastSheet() ?? sheetOf(EXAMPLES[0]);
  readonly #arguments = byId("arguments", HTMLInputElement);
  readonly #input = byId("input", HTMLTextAreaElement);
  readonly #menu = byId("programs", HTMLSelectElement);

  constructor(extensions: Extension) {
    const listener = EditorView.updateListener.of((update) => {
      this.#updated(update);
    });
    this.view = sourceEditor(byId("source", HTMLElement), this.#sheet.program.source, [undoable, listener, extensions]);
    this.#arguments.oninput = this.#input.oninput = () => {
      this.#edited();
    };
    this.#menu.onfocus = () => {
      this.#fillMenu();
    };
    this.#menu.onchange = () => {
      const { value } = this.#menu;
      this.open(drafts().find(({ key }) => key === value) ?? sheetOf(EXAMPLES.find(({ title }) => title === value)));
    };
    this.#show();
  }

  get program(): Program {
    return { source: this.view.state.doc.toString(), arguments: this.#arguments.value, input: this.#input.value };
  }

  /** The `remark` is shown with the offer to undo. */
  open(sheet: Sheet, remark = ""): void {
    const wasOwn = this.#sheet.key !== undefined && this.program.source.trim() !== "";
    this.view.dispatch({
      changes: replaceAll(this.view, sheet.program.source),
      selection: { anchor: 0 },
      effects: [opening.of({ before: this.#sheet, after: sheet }), EditorView.scrollIntoView(0)],
      annotations: isolateHistory.of("full"),
    });
    if (wasOwn)
      notify(
        `${remark} Your own program is saved, in the menu.`,
        button("Undo", () => undo(this.view)),
      );
    else if (remark) notify(remark);
  }

  #updated({ transactions, docChanged }: ViewUpdate): void {
    const opened = transactions.flatMap(({ effects }) => effects).findLast((effect) => effect.is(opening));
    if (opened?.is(opening)) {
      dismiss();
      this.#sheet = opened.value.after;
      this.#show();
      this.#store(() => this.#sheet);
      this.onchange?.(true);
    } else if (docChanged) {
      this.#edited();
    }
  }

  #edited(): void {
    dismiss();
    const [before, program] = [this.#sheet, this.program];
    this.#store(() => ({ ...before, program, key: save(before, program) }));
    if (this.#sheet.key !== before.key || titleOf(program) !== titleOf(before.program)) this.#fillMenu();
    this.onchange?.(false);
  }

  #store(saved: () => Sheet): void {
    try {
      this.#sheet = saved();
      rememberForTab(this.#sheet);
    } catch {
      notify("The browser will not store this text, so a reload would lose it. Share gives a link that holds it.");
    }
  }

  #show(): void {
    this.#arguments.value = this.#sheet.program.arguments;
    this.#input.value = this.#sheet.program.input;
    this.#fillMenu();

    const index = EXAMPLES.findIndex(({ title }) => title === this.#sheet.example);
    const [example, next] = [EXAMPLES[index], EXAMPLES[index + 1]];
    byId("guide", HTMLElement).hidden = example?.guide === undefined;
    byId("guide-text", HTMLElement).replaceChildren(...markdown(example?.guide ?? ""));
    byId("next", HTMLButtonElement).onclick = () => {
      this.open(sheetOf(next));
    };
  }

  #fillMenu(): void {
    const group = (label: string, options: HTMLOptionElement[]) => element("optgroup", { label }, ...options);
    const own = drafts().map(({ key, program }) => new Option(titleOf(program), key));
    const groups = [...new Set(EXAMPLES.map((it) => it.group))].map((name) =>
      group(
        name,
        EXAMPLES.filter((it) => it.group === name).map(({ title }) => new Option(title)),
      ),
    );
    const linked = element("option", { hidden: true, value: "link" }, "From a link");
    this.#menu.replaceChildren(linked, group("Your programs", [new Option("New program", ""), ...own]), ...groups);
    this.#menu.value = this.#sheet.key ?? this.#sheet.example ?? linked.value;
    if (this.#menu.selectedIndex < 0) this.#menu.value = "";
  }
}
