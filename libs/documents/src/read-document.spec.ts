import { describe, expect, it } from '@jest/globals';
import { isSupported, type ReadDocument, readDocument } from './index.ts';

function read(
  content: string | Uint8Array,
  fileName: string | null,
  encoding?: string,
): Promise<ReadDocument> {
  return readDocument(typeof content === 'string' ? Buffer.from(content) : content, { fileName, encoding });
}

function paths({ sections }: ReadDocument): string[] {
  return sections.map(({ headings }) => headings.join(' > '));
}

const shiftJis = Uint8Array.of(0x92, 0xb2, 0x82, 0xd7);

describe('Markdown', () => {
  it('knows the headings above each section, and none inside code or comments', async () => {
    const document = await read(
      'Intro\n# Billing<a name="b"></a>\n## 1. *Retries*\n```sh\n# not this\n```\n<!--\n# nor this\n-->\n### Limits\n\nRefunds\n---\nText',
      'a.md',
    );
    expect(document.title).toBe('Billing');
    expect(paths(document)).toEqual([
      '',
      'Billing',
      'Billing > 1. Retries',
      'Billing > 1. Retries > Limits',
      'Billing > Refunds',
    ]);
  });

  it('takes metadata and the title from front matter', async () => {
    const document = await read(
      '---\r\ntitle: Runbook\r\ntags: [a, b]\r\n---\r\n\r\n# Billing\r\nText',
      'a.MD',
    );
    expect(document).toMatchObject({
      title: 'Runbook',
      text: '# Billing\nText',
      metadata: { tags: ['a', 'b'] },
    });
  });

  it.each(['Just prose', 'a: [', 'a: &a [*a]', '- a list'])(
    'keeps %j between rules as text',
    async (inner) => {
      const text = `---\n${inner}\n---\nText`;
      expect(await read(text, 'a.md')).toMatchObject({ text, metadata: {} });
    },
  );
});

describe("a JSON document's text", () => {
  it('follows real headings', async () => {
    const document = await read('# Billing\n<div>\n## Retries\nText\n\nRefunds\n-------\nText', null);
    expect(document.title).toBe('Billing');
    expect(paths(document)).toEqual(['Billing', 'Billing > Retries', 'Billing > Refunds']);
  });

  it.each([
    'The log shows this:\n==========\nAn error',
    'The upgrade fails\nduring the import\n-----------------\nMore',
    'Run as root\n# ./install\n\n# chown root file',
    '---\ntitle: Not metadata\n---\nText',
  ])('takes nothing in %j for a heading or metadata', async (text) => {
    const document = await read(text, null);
    expect(document).toMatchObject({ text, title: null, metadata: {} });
    expect(paths(document)).toEqual(['']);
  });
});

describe('decoding', () => {
  it('gives NFC with LF line ends and no BOM or NUL', async () => {
    expect((await read('\uFEFFか\u3099\r\nb\0\rc', 'a.txt')).text).toBe('が\nb\nc');
  });

  it('follows a BOM before the stated encoding', async () => {
    const little = Buffer.from('\uFEFF調べ', 'utf16le');
    expect((await read(little, 'a.txt', 'shift_jis')).text).toBe('調べ');
    expect((await read(Buffer.from(little).swap16(), 'a.txt')).text).toBe('調べ');
    expect((await read(shiftJis, 'a.txt', 'Shift_JIS')).text).toBe('調べ');
  });

  it('reads a log with colours and padding', async () => {
    expect((await read(`\x1b[31mfailed\x1b[0m${'\0'.repeat(500)}`, 'a.log')).text).toContain('failed');
  });

  it.each<[string, Uint8Array, string?]>([
    ['Shift_JIS as UTF-8', shiftJis, undefined],
    ['an unknown label', Buffer.from('text'), 'klingon'],
    ['UTF-16 with no BOM', Buffer.from('Some text', 'utf16le'), undefined],
    ['binary data', Uint8Array.from({ length: 999 }, (_, at) => (at * 37) % 256), 'windows-1252'],
  ])('refuses %s and names the remedy', async (_case, bytes, encoding) => {
    await expect(read(bytes, 'a.txt', encoding)).rejects.toMatchObject({
      code: 'unknown_encoding',
      message: expect.stringContaining('`encoding`'),
    });
  });

  it.each(['', ' \n\u3000', '\uFEFF\0'])('refuses %j as empty', async (text) => {
    await expect(read(text, 'a.md')).rejects.toMatchObject({ code: 'empty_document' });
  });
});

describe('formats', () => {
  it('goes by the extension, in any case', () => {
    expect(['a.MDX', 'README', 'v1.2/LICENSE', 'a.b.Log'].filter((name) => !isSupported(name))).toEqual([]);
    expect(['a.exe', 'a.md.gz'].filter(isSupported)).toEqual([]);
  });

  it('finds no headings in plain text', async () => {
    expect(paths(await read('# a comment\ntext', 'notes.txt'))).toEqual(['']);
  });

  it('lists what it reads when it refuses a file', async () => {
    await expect(read('text', 'a.exe')).rejects.toMatchObject({
      code: 'unsupported_format',
      message: expect.stringContaining('.md, .markdown'),
    });
  });
});
