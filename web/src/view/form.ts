/** The fields of a page. */

import type { Values } from "../link.ts";
import { type Field, type Page, parts } from "../pages/page.ts";
import type { Inputs } from "../python/messages.ts";
import { el, fill } from "./dom.ts";
import { Editor } from "./editor.ts";

interface Control {
  element: HTMLElement;
  show(value: string, inputs: Inputs | undefined): void;
}

type Change = (value: string) => void;

export class Form {
  readonly common: HTMLElement;
  readonly rare: HTMLDetailsElement;
  readonly #controls: [Field, Control][];
  #editor: Editor | undefined;

  constructor(page: Page, values: Values, onChange: (name: string, value: string) => void) {
    this.#controls = page.fields.map((field) => [
      field,
      this.#control(field, (value) => onChange(field.name, value)),
    ]);
    const grid = (rare: boolean) => {
      const some = this.#controls.filter(([field]) => Boolean(field.rare) === rare);
      return el("div", { className: "fields" }, ...some.map(([, { element }]) => element));
    };
    const rare = page.fields.filter((field) => field.rare);
    const state = { open: rare.some(({ name }) => values[name]), hidden: !rare.length };
    this.common = grid(false);
    this.rare = el("details", state, el("summary", {}, "More options"), grid(true));
  }

  show(values: Values, inputs: Inputs | undefined): void {
    for (const [field, control] of this.#controls) {
      control.element.hidden = field.applies?.(values) === false;
      control.show(values[field.name] ?? "", inputs);
    }
  }

  /** Marks a line of the editor, and a field, as the cause of an error. */
  mark(line?: number, faulty?: Field): void {
    this.#editor?.mark(line);
    for (const [field, { element }] of this.#controls) {
      const input = element.querySelector("input, select");
      if (input) input.ariaInvalid = String(field === faulty);
    }
  }

  destroy(): void {
    this.#editor?.destroy();
  }

  #control(field: Field, change: Change): Control {
    if (field.control === "tick") return tick(field, change);
    if (field.control === "choice") return choice(field, change);
    if (field.control === "parameters") return parameters(field, change);
    if (field.control === "line" || field.control === "number") return line(field, change);
    const editor = new Editor(field, change);
    this.#editor = editor;
    const label = el("span", { className: "label" }, field.label);
    const element = el("div", { className: `field wide ${field.control}` }, label, editor.element);
    return { element, show: (value) => editor.set(value) };
  }
}

function labelled(
  field: Pick<Field, "name" | "label" | "hint" | "wide">,
  input: HTMLElement,
): HTMLElement {
  input.id = `field-${field.name}`;
  const hint = field.hint && el("small", { id: `${input.id}-hint` }, field.hint);
  if (hint) input.setAttribute("aria-describedby", hint.id);
  const label = el("label", { className: "label", htmlFor: input.id }, field.label);
  return el("div", { className: field.wide ? "field wide" : "field" }, label, input, hint);
}

function textInput(placeholder: string, change: Change): HTMLInputElement {
  const input = el("input", {
    placeholder,
    spellcheck: false,
    autocapitalize: "off",
    autocomplete: "off",
  });
  input.oninput = () => change(input.value);
  return input;
}

function line(field: Field, change: Change): Control {
  const input = textInput(field.placeholder ?? "", change);
  if (field.control === "number") input.inputMode = "decimal";
  return {
    element: labelled(field, input),
    show(value) {
      if (input.value !== value) input.value = value;
    },
  };
}

function tick(field: Field, change: Change): Control {
  const box = el("input", { type: "checkbox", onchange: () => change(box.checked ? "yes" : "") });
  return {
    element: el("label", { className: "tick wide" }, box, field.label),
    show(value) {
      box.checked = Boolean(value.trim());
    },
  };
}

function choice(field: Field, change: Change): Control {
  const select = el("select", { onchange: () => change(select.value) });
  let shown = "";
  return {
    element: labelled(field, select),
    show(value, inputs) {
      const choices = [...(field.choices?.(inputs) ?? [])];
      if (value ? !choices.some(([each]) => each === value) : !choices.length)
        choices.push([value, value || "…"]);
      if (shown !== JSON.stringify(choices)) {
        fill(select, ...choices.map(([each, label]) => el("option", { value: each }, label)));
      }
      shown = JSON.stringify(choices);
      select.selectedIndex = Math.max(
        0,
        choices.findIndex(([each]) => each === value),
      );
    },
  };
}

/** An input for each parameter of a model. The value is a line of `name=value` for each one set. */
function parameters(field: Field, change: Change): Control {
  const element = el("fieldset", { className: "wide" });
  let shown = "";
  let boxes = new Map<string, HTMLInputElement>();
  const changed = () => {
    const filled = [...boxes].filter(([, box]) => box.value.trim());
    change(filled.map(([name, box]) => `${name}=${box.value.trim()}`).join("\n"));
  };
  return {
    element,
    show(value, inputs) {
      const set = new Map(
        parts(value).map((pair) => [pair.split("=")[0] ?? "", pair.slice(pair.indexOf("=") + 1)]),
      );
      const known = inputs?.parameters ?? [...set.keys()].map((name) => ({ name, default: "" }));
      if (inputs || !boxes.size) {
        if (shown !== JSON.stringify(known)) {
          boxes = new Map(known.map((each) => [each.name, textInput(each.default, changed)]));
          const fields = [...boxes].map(([name, box]) =>
            labelled({ name: `set-${name}`, label: name }, box),
          );
          const legend = el("legend", { className: "label" }, field.label);
          fill(
            element,
            legend,
            el("div", { className: "parameters" }, ...fields),
            el("small", {}, field.hint),
          );
        }
        shown = JSON.stringify(known);
      }
      element.hidden = !boxes.size;
      for (const [name, box] of boxes) {
        if (box.value.trim() !== (set.get(name) ?? "")) box.value = set.get(name) ?? "";
      }
    },
  };
}
