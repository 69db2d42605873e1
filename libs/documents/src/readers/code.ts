import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { codeDocument, type Definition } from '../code/document.ts';
import { languageByExtension } from '../code/languages.ts';
import { decodeText } from '../decode.ts';
import type { Reader } from '../document.ts';

/** More than this was written by a program, and its syntax tree would take a hundred times the memory. */
const LONGEST_PARSED = 2_000_000;
/** Python's and Ruby's `# coding: x`, and XML's declaration. */
const DECLARATION = /^(?:#.*\n)?(?:#|<\?xml).*?coding[:=] ?["']?([\w-]+)/;

function declaredIn(bytes: Uint8Array): string | undefined {
  const label = DECLARATION.exec(
    Buffer.from(bytes.subarray(0, 300)).toString('latin1').replaceAll('\r', ''),
  )?.[1];
  const named = normalizeEncoding(
    label?.replace(/^latin-1$/i, 'latin1').replace(/^cp932$/i, 'shift_jis') ?? '',
  );
  return named?.startsWith('utf-') ? undefined : (named ?? undefined);
}

function openedBy(opening: RegExp, text: string): Definition[] {
  return text.split('\n').flatMap((line, first) => {
    const name = opening.exec(line.slice(0, 200))?.slice(1).find(Boolean);
    return name ? [{ name: name.replaceAll('"', ''), first, members: [] }] : [];
  });
}

export const read: Reader = async (bytes, { encoding, extension = '' }) => {
  const text = decodeText(bytes, declaredIn(bytes) ?? encoding);
  const { grammar, opening } = languageByExtension.get(extension) ?? {};
  if (grammar && text.length <= LONGEST_PARSED) {
    const { parseDefinitions } = await import('../code/syntax.ts');
    return codeDocument(text, await parseDefinitions(text, grammar));
  }
  return codeDocument(text, opening ? openedBy(opening, text) : []);
};
