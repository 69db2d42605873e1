import { describe, expect, it } from '@jest/globals';
import CFB from 'cfb';
import { read } from './doc.ts';
import { read as readXlsx } from './xlsx.ts';

function compound(streams: Record<string, Buffer>): Buffer {
  const file = CFB.utils.cfb_new();
  for (const [name, bytes] of Object.entries(streams)) CFB.utils.cfb_add(file, name, bytes);
  // At an odd address, as the bytes that reach the parser's process may be.
  return Buffer.concat([Buffer.alloc(1), CFB.write(file, { type: 'buffer' }) as Buffer]).subarray(1);
}

const [TEXT, PROPERTIES] = [1024, 2048];
const IN_TABLE = [0, 0, 0x16, 0x24, 1];
const ROW_END = [...IN_TABLE, 0x17, 0x24, 1];

/** The least that [MS-DOC] asks for: one piece of UTF-16 text, and one page of paragraph properties. The last `footer` characters are a footer. */
function doc(paragraphs: [text: string, properties: number[]][], flags = 0, footer = 0): Buffer {
  const [stream, table] = [Buffer.alloc(4096), Buffer.alloc(4096)];
  let end = TEXT;
  stream.writeUInt32LE(end, PROPERTIES);
  paragraphs.forEach(([text, properties], at) => {
    end += stream.write(text, end, 'utf16le');
    stream.writeUInt32LE(end, PROPERTIES + (at + 1) * 4);
    stream[PROPERTIES + (paragraphs.length + 1) * 4 + at * 13] = 128 + at * 8;
    stream.set([0, Math.ceil(properties.length / 2), ...properties], PROPERTIES + 256 + at * 16);
  });
  stream[PROPERTIES + 511] = paragraphs.length;
  const characters = (end - TEXT) / 2;
  const header = {
    0: 0xc1a5ec,
    0xa: flags,
    0x4c: characters - footer,
    0x54: footer,
    0xf2: 200,
    0xf6: 44,
    0x102: 100,
    0x106: 12,
  };
  for (const [at, value] of Object.entries(header)) stream.writeUInt32LE(value, Number(at));
  const lists = { 0: 2, 1: 16, 9: characters, 15: TEXT, 108: PROPERTIES / 512, 240: footer };
  for (const [at, value] of Object.entries(lists)) table.writeUInt32LE(value, Number(at));
  return compound({ WordDocument: stream, '0Table': table });
}

describe('a Word 97–2003 document', () => {
  it('keeps its headings and tables, and shows fields by their results', async () => {
    const { text } = await read(
      doc([
        ['概要\r', [1, 0]],
        ['See \x13REF a\x14figure 1\x15.\r', [0, 0]],
        ['Part\x07', IN_TABLE],
        ['\x07', ROW_END],
        ['Pump\r', IN_TABLE],
        ['seal\x07', IN_TABLE],
        ['\x07', ROW_END],
      ]),
    );
    expect(text).toBe('# 概要\n\nSee figure 1.\n\n| Part |\n| --- |\n| Pump seal |');
  });

  it('keeps its footer', async () => {
    const { text } = await read(
      doc(
        [
          ['Body\r', [0, 0]],
          ['Internal\r', [0, 0]],
        ],
        0,
        9,
      ),
    );
    expect(text).toBe('Body\n\nInternal');
  });

  it.each([
    ['has a password', doc([['a\r', [0, 0]]], 0x100), 'encrypted_document', /password/],
    ['is cut short', doc([['a\r', [0, 0]]]).subarray(0, 700), 'corrupt_document', /corrupt/],
    ['is really Rich Text', Buffer.from('{\\rtf1 Hello}'), 'unsupported_format', /RTF.*\.docx/],
    ['is really a workbook', compound({ Workbook: Buffer.alloc(9) }), 'unsupported_format', /Excel 97/],
  ])('is refused with the cause when it %s', async (_, bytes, code, message) => {
    await expect(read(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});

it('a newer Office file with a password, which is stored in the old container, says so', async () => {
  const file = compound({ EncryptionInfo: Buffer.alloc(9), EncryptedPackage: Buffer.alloc(9) });
  await expect(readXlsx(file)).rejects.toMatchObject({ code: 'encrypted_document' });
});
