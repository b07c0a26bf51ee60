/** Makes elements. A string is always text, never markup. */

type Child = Node | string | false | null | undefined;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...present(children));
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

export function button(label: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return el("button", { type: "button", className, onclick }, label);
}

/** A button that copies some text, and says whether it could. */
export function copyButton(label: string, text: () => string | Promise<string>): HTMLButtonElement {
  const copy = button(label, async () => {
    const copied = await text();
    try {
      await navigator.clipboard.writeText(copied);
    } catch {
      prompt("This browser does not let the page copy. Copy it from here:", copied);
      return;
    }
    copy.style.minWidth = `${copy.getBoundingClientRect().width}px`;
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = label), 1500);
  });
  copy.ariaLive = "polite";
  return copy;
}

export function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
