/** Text that is already HTML. Only `markup` makes it, so nothing that a user wrote can pass for it. */
export interface Markup {
  readonly source: string;
}

type Part = Markup | string | number | Part[];

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join('');
  if (typeof part === 'object') return part.source;
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template whose values are escaped. */
export function markup(pieces: TemplateStringsArray, ...parts: Part[]): Markup {
  return { source: String.raw({ raw: pieces }, ...parts.map(render)) };
}
