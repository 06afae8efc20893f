import { StateEffect, StateField, type Range } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type MatchDecorator, type ViewUpdate } from "@codemirror/view";

type Marks = Range<Decoration>[];

/** Each takes its marks in order. */
export const setMarks = StateEffect.define<Marks>();
export const addMarks = StateEffect.define<Marks>();

/** Decorations that are given from outside, and follow the text as it changes. */
export const marks = StateField.define({
  create: () => Decoration.none,
  update(before, { changes, effects }) {
    let after = before.map(changes);
    for (const effect of effects) {
      if (effect.is(setMarks)) after = Decoration.set(effect.value);
      if (effect.is(addMarks)) after = after.update({ add: effect.value });
    }
    return after;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Decorations that a pattern finds in the lines in sight. */
export const matching = (decorator: MatchDecorator) =>
  ViewPlugin.define(
    (view) => ({
      decorations: decorator.createDeco(view),
      update({ view }: ViewUpdate) {
        this.decorations = decorator.createDeco(view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
