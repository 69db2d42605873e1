import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { ShirabeError } from '@shirabe/contracts';

/** Runs of control characters, but for those in ordinary text and logs: white space, backspace, bell and escape. */
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x06\x0e-\x1a\x1c-\x1f]+/g;
const MOST_CONTROLS = 0.02;

function decode(bytes: Uint8Array, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const problem =
      cause instanceof RangeError
        ? `"${encoding}" is not an encoding that Shirabe knows`
        : `The file is not valid ${encoding} text`;
    throw unknownEncoding(problem, cause);
  }
}

function unknownEncoding(problem: string, cause?: unknown): ShirabeError {
  return new ShirabeError(
    'unknown_encoding',
    `${problem}. Set the \`encoding\` option to the file's encoding, such as shift_jis, utf-16le or windows-1252, or save it as UTF-8.`,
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

/** Bytes as normalised text. A BOM overrules `encoding`. */
export function decodeText(bytes: Uint8Array, encoding = 'utf-8'): string {
  const text = decode(bytes, getBOMEncoding(bytes) ?? encoding);
  // Binary data and UTF-16 with no BOM can be valid UTF-8, and any bytes are valid windows-1252.
  if ((text.match(CONTROLS)?.length ?? 0) > 1 + text.length * MOST_CONTROLS) {
    throw unknownEncoding(
      `Read as ${encoding}, the file is full of control characters, so it is binary or in another encoding`,
    );
  }
  return normalizeText(text);
}
