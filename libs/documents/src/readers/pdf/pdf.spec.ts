import { createHash } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { read } from './pdf.ts';

const cid = (encoding: string, ordering: string): string =>
  `<< /Subtype /Type0 /BaseFont /Mincho /Encoding /${encoding} /DescendantFonts [<< /Subtype /CIDFontType0 /BaseFont /Mincho
  /CIDSystemInfo << /Registry (Adobe) /Ordering (${ordering}) /Supplement 2 >>
  /FontDescriptor << /FontName /Mincho /Flags 4 >> >>] >>`;
const FONTS = `/L << /Subtype /Type1 /BaseFont /Helvetica /Encoding << /BaseEncoding /WinAnsiEncoding
  /Differences [1 /fi /uni2F47 /uni2ED1 /uni0000] >> >>
  /H ${cid('UniJIS-UCS2-H', 'Japan1')} /V ${cid('UniJIS-UCS2-V', 'Japan1')} /X ${cid('Identity-H', 'Identity')}`;
const PICTURE =
  '<< /Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8 /ColorSpace /DeviceGray /Length 1 >>\nstream\nx\nendstream';

/** With no table of offsets, which pdf.js builds for itself. Page N is object 10 + 2N. */
function pdf(pages: string[][], { catalog = '', trailer = '', page = '' } = {}): Buffer {
  const kids = pages.map((_, at) => `${12 + at * 2} 0 R`).join(' ');
  const objects = pages.map((parts, at) => {
    const content = parts.join('\n');
    return `${12 + at * 2} 0 obj << /Type /Page /Parent 2 0 R /Contents ${13 + at * 2} 0 R ${page} >> endobj
      ${13 + at * 2} 0 obj << /Length ${content.length} >>\nstream\n${content}\nendstream endobj`;
  });
  const hasPicture = pages.flat().includes('/P Do');
  return Buffer.from(
    `%PDF-1.7\n1 0 obj << /Type /Catalog /Pages 2 0 R ${catalog} >> endobj
    2 0 obj << /Type /Pages /Count ${pages.length} /Kids [${kids}] /MediaBox [0 0 600 800]
    /Resources << /Font << ${FONTS} >> /XObject << /P 3 0 R >> >> >> endobj
    3 0 obj ${hasPicture ? PICTURE : 'null'} endobj\n${objects.join('\n')}\ntrailer << /Root 1 0 R ${trailer} >>`,
    'latin1',
  );
}

const at = (x: number, y: number, text: string, size = 10): string =>
  `BT /L ${size} Tf ${x} ${y} Td (${text}) Tj ET`;
const lines = (x: number, y: number, texts: string[]): string[] =>
  texts.map((text, row) => at(x, y - row * 12, text));
const wide = (font: string, x: number, y: number, text: string, size = 10): string =>
  `BT /${font} ${size} Tf ${x} ${y} Td <${Buffer.from(text, 'utf16le').swap16().toString('hex')}> Tj ET`;
const textOf = async (...pages: string[][]): Promise<string> => (await read(pdf(pages))).text;
const glyphNumbers = (text: string): string =>
  text.replace(/./g, (letter) => String.fromCharCode(letter.charCodeAt(0) - 29));

const LEFT = [
  'The pump moves coolant through the',
  'exchanger and back to the tank, where',
  'it rests until the valve opens again.',
];
const RIGHT = [
  'A second loop takes the heat outside',
  'and gives it to the air, so that the room',
  'stays cool through the whole summer.',
];
const GRID = [
  ['Part', 'Place', 'Count'],
  ['Bolt', 'Shelf A', '12'],
  ['Washer', 'Shelf B', '340'],
];
const TABLE =
  '| Part | Place | Count |\n| --- | --- | --- |\n| Bolt | Shelf A | 12 |\n| Washer | Shelf B | 340 |';

describe('a PDF', () => {
  const [left, right] = [lines(50, 700, LEFT), lines(300, 700, RIGHT)];
  it.each([
    ['one after the other', [...left, ...right]],
    ['right before left', [...right, ...left]],
    ['a line of each in turn', left.flatMap((line, row) => [line, right[row] ?? ''])],
  ])('is read column by column when they are drawn %s', async (_, page) => {
    expect(await textOf(page)).toBe(`${LEFT.join(' ')}\n\n${RIGHT.join(' ')}`);
  });

  const cells = GRID.map((row, y) => row.map((cell, x) => at(50 + x * 100, 700 - y * 14, cell)));
  it.each([
    ['row', cells.flat()],
    ['column', [0, 1, 2].flatMap((x) => cells.map((row) => row[x] ?? ''))],
  ])('keeps a table that is drawn a %s at a time', async (_, page) => {
    expect(await textOf([at(50, 730, 'Stock:'), ...page])).toBe(`Stock:\n\n${TABLE}`);
  });

  it('keeps a wrapped cell whole, and an empty one in its place', async () => {
    const rows = [
      at(50, 686, 'Pump'),
      ...lines(150, 686, ['Beside the', 'North door']),
      at(250, 686, '1'),
      at(50, 658, 'Valve'),
      at(250, 658, '2'),
    ];
    expect(await textOf([...(cells[0] ?? []), ...rows])).toContain(
      '| Pump | Beside the North door | 1 |\n| Valve |  | 2 |',
    );
  });

  it('rejoins a hyphenated word, and keeps the hyphen of a compound', async () => {
    const page = lines(50, 700, [
      'Staff should always inspect the equip-',
      'ment before they open up any high-',
      'pressure line.',
    ]);
    expect(await textOf(page)).toBe(
      'Staff should always inspect the equipment before they open up any high-pressure line.',
    );
  });

  it.each([
    ['main-', 'tenance, and rests.', 'maintenance,'],
    ['high-', 'pressure and rests.', 'high-pressure'],
  ])('rejoins %s across a page break and a footnote', async (head, tail, word) => {
    const first = [at(50, 700, `The pump stops for ${head}`), at(50, 300, 'See the log.', 7)];
    expect(await textOf(first, [at(50, 700, tail)])).toBe(
      `The pump stops for ${word}\n\nSee the log.\n\nand rests.`,
    );
  });

  it('repeats the header of a table that goes on to the next page', async () => {
    const more = [
      ['Nut', 'Shelf C', '7'],
      ['Pin', 'Shelf D', '85'],
      ['Clip', 'Shelf E', '9'],
    ];
    const pages = [GRID, more].map((grid) =>
      grid.flatMap((row, y) => row.map((cell, x) => at(50 + x * 100, 500 - y * 14, cell))),
    );
    expect(await textOf(...pages)).toContain(
      `${TABLE}\n\n| Part | Place | Count |\n| --- | --- | --- |\n| Nut |`,
    );
  });

  it('gives ligatures and radicals as the characters that they show, and no NUL', async () => {
    expect(await textOf([at(50, 700, 'The \\001rst\\004 one'), at(50, 600, '\\002\\003')])).toBe(
      'The first one\n\n日長',
    );
  });

  const JAPANESE = ['冷却水は熱交換器を通って循', '環し、温度を一定に保ちます。'];
  it.each([
    [
      'across',
      [
        ...JAPANESE.map((line, row) => wide('H', 50, 700 - row * 16, line)),
        wide('H', 50, 710, 'れいきゃく', 5),
      ],
    ],
    [
      'with its characters spread',
      ['2 Tc', ...JAPANESE.map((line, row) => wide('H', 50, 700 - row * 16, line))],
    ],
    ['in a vertical font', JAPANESE.map((line, row) => wide('V', 500 - row * 16, 700, line))],
    [
      'downwards a character at a time',
      JAPANESE.flatMap((line, row) =>
        [...line].map((one, down) => wide('H', 500 - row * 16, 700 - down * 10, one)),
      ),
    ],
  ])('gives Japanese that is set %s as one sentence', async (_, page) => {
    expect(await textOf(page)).toBe(JAPANESE.join(''));
  });

  it('has headings by size that carry across pages, and its running lines only once', async () => {
    const bodies = [
      [at(50, 740, 'Pump manual', 20), at(50, 715, 'Cooling', 14), ...left],
      right,
      [at(50, 715, 'Heating', 14), ...left],
    ];
    const { text, title, sections } = await read(
      pdf(
        bodies.map((body, page) => [
          at(50, 780, 'Internal use'),
          ...body,
          at(280, 30, `Page ${page + 1} of 3`),
        ]),
      ),
    );
    expect(title).toBe('Pump manual');
    expect(text.match(/Internal use|Page \d/g)).toEqual(['Internal use']);
    expect(sections.slice(-3).map(({ headings, place }) => [headings.join(' > '), place.page])).toEqual([
      ['Pump manual > Cooling', 1],
      ['Pump manual > Cooling', 2],
      ['Pump manual > Heating', 3],
    ]);
  });

  it('keeps a serial number that goes up with each page', async () => {
    const serials = ['Invoice 1001', 'Invoice 1002', 'Invoice 1003'];
    const text = await textOf(...serials.map((serial) => [at(50, 780, serial), ...lines(50, 500, LEFT)]));
    expect(text.match(/Invoice \d+/g)).toEqual(serials);
  });

  it('takes headings from its bookmarks, and a title from its properties', async () => {
    const marks =
      '4 0 obj << /Title (Cooling) /Dest [12 0 R /Fit] /First 5 0 R >> endobj\n5 0 obj << /Title (Pumps) /Dest [14 0 R /Fit] >> endobj\ntrailer';
    const file = pdf(
      [
        [at(50, 730, '1 Cooling'), ...left],
        [at(50, 730, '1.1 Pumps'), ...right],
      ],
      { catalog: '/Outlines << /First 4 0 R >>', trailer: '/Info << /Title (Plant guide) >>' },
    );
    const { title, sections } = await read(
      Buffer.from(file.toString('latin1').replace('trailer', marks), 'latin1'),
    );
    expect([title, sections.at(-1)?.headings]).toEqual(['Plant guide', ['1 Cooling', '1.1 Pumps']]);
  });

  it('holds what was typed into its form', async () => {
    const field = '<< /Subtype /Widget /FT /Tx /T (site) /V (Osaka) /Rect [100 697 200 711] >>';
    const file = pdf([[at(50, 700, 'Site:')]], {
      catalog: `/AcroForm << /Fields [${field}] >>`,
      page: `/Annots [${field}]`,
    });
    expect((await read(file)).text).toBe('Site: Osaka');
  });

  const garbage = [wide('X', 50, 700, glyphNumbers(LEFT.join(' ').slice(0, 45)))];
  it('lists the pages that gave no text, and never gives glyph numbers as text', async () => {
    const { text, warnings } = await read(pdf([left, ['/P Do'], [], garbage, []]));
    expect(text).toBe(LEFT.join(' '));
    expect(warnings).toEqual([
      { code: 'pages_without_text', detail: expect.stringContaining('pages 2–3, 5.') },
      { code: 'unmapped_text', detail: expect.stringContaining('page 4 ') },
    ]);
  });

  function locked(password: string): Buffer {
    const hash =
      createHash('sha256').update(`${password}saltsalt`).digest('hex') +
      Buffer.from('saltsalt'.repeat(2)).toString('hex');
    const zeros = (bytes: number): string => `<${'00'.repeat(bytes)}>`;
    const keys = `/U <${hash}> /O ${zeros(48)} /UE ${zeros(32)} /OE ${zeros(32)} /Perms ${zeros(16)}`;
    return pdf([left], {
      trailer: `/ID [(a) (a)] /Encrypt << /Filter /Standard /V 5 /R 5 /Length 256 /P -3904 /CF << >> /StmF /Identity ${keys} >>`,
    });
  }

  it('opens when only its owner has a password', async () => {
    expect((await read(locked(''))).text).toBe(LEFT.join(' '));
  });

  it.each([
    ['needs a password', locked('secret'), 'encrypted_document', /password/],
    ['is a scan', pdf([['/P Do']]), 'scanned_document', /OCR/],
    [
      'is a scan with page numbers stamped on it',
      pdf([['/P Do', at(300, 30, '1')]]),
      'scanned_document',
      /OCR/,
    ],
    ['has only blank pages', pdf([[]]), 'empty_document', /empty/],
    ['has no bytes', Buffer.alloc(0), 'empty_document', /empty/],
    ['has no Unicode mapping', pdf([garbage]), 'unreadable_document', /Unicode/],
    ['is cut short', pdf([left]).subarray(0, 200), 'corrupt_document', /corrupt/],
    ['is a web page', Buffer.from('<!DOCTYPE html><p>Sign in'), 'unsupported_format', /web page/],
    ['has too many pages', pdf(Array.from({ length: 10_001 }, () => [])), 'too_large', /10,001 pages/],
  ])('is refused with the cause when it %s', async (_, bytes, code, message) => {
    await expect(read(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});
