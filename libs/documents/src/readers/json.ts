import { ShirabeError } from '@shirabe/contracts';
import { printParseErrorCode, visit } from 'jsonc-parser';
import { type Comment, dataDocument, type Value } from '../data/values.ts';
import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';
import { checkNesting } from '../nesting.ts';

/** JSON, with the comments and trailing commas that settings files have. */
export const read: Reader = (bytes, { encoding }) => {
  const text = decodeText(bytes, encoding);
  const roots: Value[] = [];
  const comments: Comment[] = [];
  const open: { key: string; value: { entries: [string, Value][] } | { items: Value[] } }[] = [];
  let key = '';

  function add(value: Value): void {
    const parent = open.at(-1)?.value ?? { items: roots };
    if ('entries' in parent) parent.entries.push([key, value]);
    else parent.items.push(value);
  }

  function close(_offset: number, _length: number, line: number): void {
    const closed = open.pop();
    if (!closed) return;
    const { value } = closed;
    const [inner, empty] = 'entries' in value ? [value.entries, '{}'] : [value.items, '[]'];
    key = closed.key;
    if (inner.length > 0) add(value);
    else if (open.length > 0) add({ text: empty, line: line + 1 });
  }

  visit(
    text,
    {
      onObjectBegin: () => checkNesting(open.push({ key, value: { entries: [] } })),
      onArrayBegin: () => checkNesting(open.push({ key, value: { items: [] } })),
      onObjectProperty: (name) => void (key = name),
      onObjectEnd: close,
      onArrayEnd: close,
      // A number stays as it is written: 1.10 is a version, and an id may have twenty digits.
      onLiteralValue: (value: unknown, offset, length, line) =>
        add({
          text: typeof value === 'string' ? value : text.slice(offset, offset + length),
          line: line + 1,
        }),
      onComment(offset, length, line) {
        const lines = text.slice(offset, offset + length).split('\n');
        lines.forEach((words, at) => comments.push({ text: words.trim(), line: line + 1 + at }));
      },
      onError(code, _offset, _length, line, column) {
        throw new ShirabeError(
          'unreadable_document',
          `The file is not valid JSON: ${printParseErrorCode(code)} at line ${line + 1}, column ${column + 1}. It may be corrupt or cut short. Repair it, or name it .txt to have it read as text.`,
        );
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return dataDocument(roots, comments);
};
