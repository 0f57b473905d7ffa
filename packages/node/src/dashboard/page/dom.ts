export function find<Found extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): Found {
  return within.querySelector<Found>(selector)!;
}

/** Text that has not changed is left alone, so that it can be selected and is not announced again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function shape(name: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, String(value));
  element.textContent = text;
  return element;
}

/** Keeps one copy of a template for each item. Copies stay in place, so that no click or focus is lost. */
export function showList<Item>(
  list: HTMLElement,
  template: string,
  items: ReadonlyMap<string, Item>,
  show: (element: HTMLElement, item: Item) => void,
): void {
  const shown = new Map(
    [...list.children].map((child) => [child.getAttribute('data-key')!, child as HTMLElement]),
  );
  for (const [key, element] of shown) if (!items.has(key)) element.remove();
  for (const [index, [key, item]] of [...items].entries()) {
    const element =
      shown.get(key) ??
      (find<HTMLTemplateElement>(template).content.firstElementChild!.cloneNode(true) as HTMLElement);
    element.dataset.key = key;
    show(element, item);
    if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
  }
}

export const figure = (value: number): string => value.toLocaleString('en');

export const duration = (ms: number): string =>
  ms >= 1000 ? `${(ms / 1000).toFixed(1)}\u00a0s` : `${ms.toFixed(ms < 10 ? 1 : 0)}\u00a0ms`;
