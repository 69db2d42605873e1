import { oneLine } from '../blocks.ts';
import { clip } from '../cut.ts';
import { normalizeText } from '../decode.ts';
import type { ReadDocument } from '../document.ts';
import { lineStarts } from '../lines.ts';
import { sectionsOf } from '../outline.ts';

export interface Scalar {
  text: string;
  line: number;
  /** Each of its lines has one of its own in the file, from `line` on. */
  isLiteral?: boolean;
}

/** A value of JSON or YAML, with the lines on which its scalars stand. */
export type Value = Scalar | { entries: [string, Value][] } | { items: Value[] };

export interface Comment {
  text: string;
  line: number;
}

interface Line extends Comment {
  heading: string;
}

const NAMING_KEY = /^(?:name|id|key|title)$/i;
const LONGEST_NAME = 60;
/** Every value below a key repeats it. */
const LONGEST_PATH = 200;
const LONGEST_LIST = 200;
/** A top-level key with this many lines below it is a section. */
const SECTION_LINES = 8;

function isShort(value: Value | undefined): value is Scalar {
  return (
    value !== undefined && 'text' in value && value.text.length <= LONGEST_NAME && /^.+$/.test(value.text)
  );
}

/** An item of a list goes by its name where it has one, so that each of its values says whose it is. */
function itemStep(item: Value, index: number): string {
  const short =
    'entries' in item && item.entries.length > 1 ? item.entries.filter(([, value]) => isShort(value)) : [];
  const [key = '', name] = short.find(([one]) => NAMING_KEY.test(one)) ?? short[0] ?? [];
  return isShort(name) ? `[${clip(oneLine(key), LONGEST_NAME)}=${oneLine(name.text)}]` : `.${index}`;
}

/** Neighbouring short values as one: "a, b, c". */
function listed(items: Scalar[]): Scalar[] {
  const lists: Scalar[] = [];
  for (const { text, line } of items) {
    const last = lists.at(-1);
    if (last && last.text.length + text.length < LONGEST_LIST) last.text += `, ${text}`;
    else lists.push({ text, line });
  }
  return lists;
}

function write(value: Value, above: string, lines: Line[]): void {
  const path = above.length > LONGEST_PATH ? `…${above.slice(-LONGEST_PATH)}` : above.replace(/^\./, '');
  if ('entries' in value)
    for (const [key, inner] of value.entries) write(inner, `${path}.${oneLine(key)}`, lines);
  else if ('items' in value) {
    if (value.items.every(isShort)) for (const list of listed(value.items)) write(list, path, lines);
    else value.items.forEach((item, index) => write(item, path + itemStep(item, index), lines));
  } else {
    const own = normalizeText(value.text).trimEnd().split('\n');
    own.forEach((words, at) => {
      const text = normalizeText(at > 0 ? `  ${words}` : path ? `${path}: ${words}` : words).trimEnd();
      lines.push({ text, line: value.line + (value.isLiteral ? at : 0), heading: '' });
    });
  }
}

/** "Deployment gateway", for one of a file's Kubernetes objects. */
function objectName(root: Value): string {
  const field = (value: Value | undefined, name: string): Value | undefined =>
    value && 'entries' in value ? value.entries.find(([key]) => key === name)?.[1] : undefined;
  const parts = [field(root, 'kind'), field(field(root, 'metadata'), 'name')];
  return parts.every(isShort) ? oneLine(parts.map(({ text }) => text).join(' ')) : '';
}

function linesOf(root: Value): Line[] {
  const name = objectName(root);
  const parts: [string, Value][] = 'entries' in root ? root.entries : [['', root]];
  return parts.flatMap(([key, value]) => {
    const lines: Line[] = [];
    write(value, oneLine(key), lines);
    const heading = name || (lines.length >= SECTION_LINES ? clip(oneLine(key), LONGEST_NAME) : '');
    return lines.map((line) => ({ ...line, heading }));
  });
}

/** Each comment goes above the value that it stands above or beside. */
function withComments(lines: Line[], comments: Comment[]): Line[] {
  const all: Line[] = [];
  let next = 0;
  for (const line of [...lines, { text: undefined, line: Infinity, heading: lines.at(-1)?.heading ?? '' }]) {
    for (let comment = comments[next]; comment && comment.line <= line.line; comment = comments[++next]) {
      all.push({ ...comment, heading: line.heading });
    }
    if (line.text !== undefined) all.push(line);
  }
  return all;
}

/** Data as a line for each value, behind its whole path, so that any line can be found and quoted alone. */
export function dataDocument(roots: Value[], comments: Comment[]): ReadDocument {
  const lines = withComments(roots.flatMap(linesOf), comments);
  const text = lines.map((line) => line.text).join('\n');
  const starts = lineStarts(text);
  const headings = lines.flatMap(({ heading }, at) => {
    const start = starts[at] ?? 0;
    return heading === (lines[at - 1]?.heading ?? '') ? [] : [{ start, end: start, level: 1, text: heading }];
  });
  const sections = sectionsOf(text, { headings });
  return {
    text,
    title: null,
    metadata: {},
    warnings: [],
    sections,
    lines: lines.map(({ line }) => line),
    isCode: true,
  };
}
