import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { ShirabeError } from '@shirabe/contracts';

/** Runs of control characters, but for those in ordinary text and logs: white space, backspace, bell and escape. */
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x06\x0e-\x1a\x1c-\x1f]+/g;
const MOST_CONTROLS = 0.02;

/** What shifts ISO-2022-JP, whose bytes are all ASCII, into Japanese. */
export const JIS_SHIFT = '\x1b$B';

function decode(bytes: Uint8Array, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw unknownEncoding(
      `The file is not valid ${encoding} text, so it is binary or in another encoding`,
      cause,
    );
  }
}

/**
 * One `encoding` serves a mixed lot of files, and a declaration outlives an editor's conversion. Other text is
 * all but never valid UTF-8, so neither applies to a file that is, but for the two encodings that can pass for ASCII.
 */
function encodingOf(bytes: Uint8Array, label: string): string {
  const named = normalizeEncoding(label);
  if (!named) throw unknownEncoding(`"${label}" is not an encoding that Shirabe knows`);
  const passesForAscii = named.startsWith('utf-16')
    ? bytes.includes(0)
    : named === 'iso-2022-jp' && bytes.includes(0x1b);
  return getBOMEncoding(bytes) ?? (isUtf8(bytes) && !passesForAscii ? 'utf-8' : named);
}

export function unknownEncoding(problem: string, cause?: unknown): ShirabeError {
  return new ShirabeError(
    'unknown_encoding',
    `${problem}. Save it as UTF-8, or name its encoding, such as shift_jis, utf-16le or windows-1252, in the \`encoding\` option: on the upload, as --encoding on the command, or on the collection.`,
    { cause },
  );
}

/** NFC, with LF line ends and no BOM, NUL or half of a surrogate pair. */
export function normalizeText(text: string): string {
  return text
    .replace(/[\0\uFEFF]/g, '')
    .replace(/\r\n?/g, '\n')
    .toWellFormed()
    .normalize('NFC');
}

/** Bytes as normalised text. A BOM overrules `label`, and so does being valid UTF-8. */
export function decodeText(bytes: Uint8Array, label = 'utf-8'): string {
  const encoding = encodingOf(bytes, label);
  const text = decode(bytes, encoding);
  if (text.includes(JIS_SHIFT)) throw unknownEncoding(`The file is iso-2022-jp text, not ${encoding}`);
  // Binary data and UTF-16 with no BOM can be valid UTF-8, and any bytes are valid windows-1252.
  if ((text.match(CONTROLS)?.length ?? 0) > 1 + text.length * MOST_CONTROLS) {
    throw unknownEncoding(
      `Read as ${encoding}, the file is full of control characters, so it is binary or in another encoding`,
    );
  }
  return normalizeText(text);
}
