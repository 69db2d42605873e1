const LINE_BREAKS = /[\n\v\f\r\u0085\u2028\u2029]+/g;

/** The `<` of a tag, however loosely written, or of a chat template's marker such as `<|im_end|>`. */
const TAG_START = /<(?=\/?([^\s<>/]+)[\s/>]|[\s/]+([^\s<>/]+)\s*>)/g;
const TEMPLATE_MARKER = /^[|｜].+[|｜]$/;

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** An item keeps to its line, so that it can't pass for the next one. */
function contentOf(value: unknown): string {
  return Array.isArray(value)
    ? value.map((item) => textOf(item).replace(LINE_BREAKS, ' ')).join('\n')
    : textOf(value);
}

/** Escapes only the tags that mean something in a prompt. Other markup and code must stay as it is, to be quoted. */
function defuse(text: string, reserved: Set<string>): string {
  return `${text}\n`.replace(TAG_START, (bracket, tight?: string, loose?: string) => {
    const name = (tight ?? loose ?? '').toLowerCase();
    return reserved.has(name) || TEMPLATE_MARKER.test(name) ? '&lt;' : bracket;
  });
}

/** Each field in a block of its own. `declared` names the fields, absent ones too, that no text may forge. */
export function renderFields(input: unknown, declared: string[]): string {
  const isRecord = typeof input === 'object' && input !== null && !Array.isArray(input);
  const fields: [string, unknown][] = Object.entries(isRecord ? input : { input });
  const reserved = new Set(
    ['think', ...declared, ...fields.map(([name]) => name)].map((name) => name.toLowerCase()),
  );
  return fields
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => `<${name}>\n${defuse(contentOf(value), reserved)}</${name}>`)
    .join('\n\n');
}
