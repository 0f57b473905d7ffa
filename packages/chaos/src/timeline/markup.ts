/** Text that is already safe to put in a page. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = string | number | Markup | readonly Part[];

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === 'number') return String(Math.round(part * 10) / 10);
  if (typeof part === 'string') return part.replace(/[&<>"']/g, (each) => `&#${each.charCodeAt(0)};`);
  return part.map(render).join('');
}

/** A template that escapes every string put into it. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.map((literal, index) => literal + render(parts[index] ?? '')).join(''));
}
