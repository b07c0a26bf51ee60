/** A text editor with line numbers, in which an error can mark its line. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Field } from "../pages/page.ts";

const notTyped = Annotation.define<boolean>();
const marking = StateEffect.define<number | undefined>();
const FAULTY = Decoration.line({ class: "faulty" });

const marked = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, change) {
    const effect = change.effects.find((each) => each.is(marking));
    if (!effect) return change.docChanged ? Decoration.none : marks;
    return Decoration.set(effect.value === undefined ? [] : FAULTY.range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const PYTHON = [
  pythonLanguage,
  syntaxHighlighting(classHighlighter),
  indentUnit.of("    "),
  indentOnInput(),
  keymap.of([indentWithTab]),
];

export class Editor {
  readonly #view: EditorView;

  constructor(field: Field, onChange: (text: string) => void) {
    this.#view = new EditorView({
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        marked,
        placeholder(field.placeholder ?? ""),
        // The form runs on Ctrl+Enter, so that must not also add a line.
        keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap]),
        field.control === "python" ? PYTHON : EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": field.label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions[0]?.annotation(notTyped)) onChange(state.doc.toString());
        }),
      ],
    });
  }

  get element(): HTMLElement {
    return this.#view.dom;
  }

  set(text: string): void {
    const { doc } = this.#view.state;
    if (text === doc.toString()) return;
    const changes = { from: 0, to: doc.length, insert: text };
    this.#view.dispatch({ changes, annotations: notTyped.of(true) });
  }

  mark(line: number | undefined): void {
    const { doc } = this.#view.state;
    const known = Number.isInteger(line) && line && line >= 1 && line <= doc.lines;
    const start = known ? doc.line(line).from : undefined;
    const reveal =
      start === undefined || this.#view.hasFocus ? [] : [EditorView.scrollIntoView(start)];
    this.#view.dispatch({ effects: [marking.of(start), ...reveal] });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
