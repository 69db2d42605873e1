import { ShirabeError } from '@shirabe/contracts';

const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');

const KINDS = {
  pdf: 'a PDF',
  docx: 'a Word document',
  xlsx: 'an Excel workbook',
  pptx: 'a PowerPoint presentation',
  doc: 'a Word 97–2003 document',
  html: 'a web page',
  eml: 'a MIME message or web archive',
  txt: 'plain text',
};
/** Formats that have no reader, each with the one to save it as. */
const UNREAD = {
  xls: ['an Excel 97–2003 workbook', 'xlsx'],
  xlsb: ['a binary Excel workbook', 'xlsx'],
  ppt: ['a PowerPoint 97–2003 presentation', 'pptx'],
  rtf: ['Rich Text (RTF)', 'docx'],
  odf: ['an OpenDocument file', 'docx, .xlsx or .pptx'],
} as const;

type Kind = keyof typeof KINDS | keyof typeof UNREAD;

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function encrypted(): ShirabeError {
  return new ShirabeError(
    'encrypted_document',
    'The file is password-protected (encrypted). Save a copy without the password, and add that.',
  );
}

export function corrupt(problem: string, cause?: unknown): ShirabeError {
  const detail = `The file is corrupt or cut short (${problem.replace(/\.$/, '')}). Copy it again, or open it and save it anew.`;
  return new ShirabeError('corrupt_document', detail, { cause });
}

/** An archive names its parts in the clear. The names of a file embedded in it may show too, so several can match. */
function kindsOf(file: Buffer): Kind[] {
  const head = file.toString('latin1', 0, 1024);
  // As bytes: Node's own UTF-16 search can loop for ever in a buffer at an odd address, as one from a message may be.
  const holds = (name: string, encoding: BufferEncoding): boolean =>
    file.includes(Buffer.from(name, encoding));
  const holding = (encoding: BufferEncoding, names: [string, Kind][]): Kind[] =>
    names.filter(([name]) => holds(name, encoding)).map(([, kind]) => kind);
  if (head.startsWith('PK')) {
    if (head.includes('vnd.oasis.opendocument')) return ['odf'];
    if (file.includes('xl/workbook.bin')) return ['xlsb'];
    return holding('latin1', [
      ['word/document', 'docx'],
      ['ppt/presentation', 'pptx'],
      ['xl/workbook', 'xlsx'],
    ]);
  }
  if (file.subarray(0, 8).equals(COMPOUND_FILE)) {
    const kinds = holding('utf16le', [
      ['WordDocument\0', 'doc'],
      ['PowerPoint Document\0', 'ppt'],
      ['Workbook\0', 'xls'],
    ]);
    if (kinds.length === 0 && holds('EncryptedPackage', 'utf16le')) throw encrypted();
    return kinds;
  }
  if (head.includes('%PDF-')) return ['pdf'];
  if (head.startsWith('{\\rtf')) return ['rtf'];
  if (/^MIME-Version:/im.test(head)) return ['eml'];
  if (/<(?:!doctype html|html|table|body)\b/i.test(head)) return ['html'];
  return /[^\P{Cc}\s\x80-\x9f]/u.test(head) ? [] : ['txt'];
}

/** Refuses a file that is empty, encrypted by Office, or plainly something other than its extension says. */
export function expectKind(bytes: Uint8Array, expected: keyof typeof KINDS): void {
  if (bytes.length === 0)
    throw new ShirabeError('empty_document', 'The file is empty (0 bytes). Copy it again, or leave it out.');
  const kinds = kindsOf(asBuffer(bytes));
  const [kind] = kinds;
  // A damaged archive may have lost its parts' names, and its reader can say more.
  if (!kind && (expected === 'pdf' || expected === 'doc' || bytes[0] !== 0x50))
    throw corrupt(`its content is not ${KINDS[expected]}, as its extension says`);
  if (!kind || kinds.includes(expected)) return;
  const [name, remedy] =
    kind in KINDS
      ? [KINDS[kind as keyof typeof KINDS], `Rename it to end in .${kind}, or copy the original again`]
      : [
          UNREAD[kind as keyof typeof UNREAD][0],
          `Open it and save it as .${UNREAD[kind as keyof typeof UNREAD][1]}`,
        ];
  throw new ShirabeError(
    'unsupported_format',
    `The file's content is ${name}, not ${KINDS[expected]} as its extension says. ${remedy}.`,
  );
}
