import { describe, expect, it } from '@jest/globals';
import { strToU8, zipSync } from 'fflate';
import { read as readDocx } from './docx.ts';
import { read as readPptx } from './pptx.ts';
import { read as readXlsx } from './xlsx.ts';

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** Each part's id is its name. */
function links(types: Record<string, string>): string {
  const items = Object.entries(types).map(
    ([name, type]) => `<Relationship Id="${name}" Type="${RELATIONS}/${type}" Target="${name}.xml"/>`,
  );
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${items.join('')}</Relationships>`;
}

function office(
  main: string,
  xml: string,
  parts: Record<string, [type: string, xml: string]>,
  more: Record<string, string> = {},
): Buffer {
  const [folder = '', name = ''] = main.split('/');
  const files = [
    ['_rels/.rels', links({ [main]: 'officeDocument' })],
    [`${main}.xml`, xml],
    [
      `${folder}/_rels/${name}.xml.rels`,
      links(Object.fromEntries(Object.entries(parts).map(([part, [type]]) => [part, type]))),
    ],
    ...Object.entries(parts).map(([part, [, text]]) => [`${folder}/${part}.xml`, text]),
    ...Object.entries(more).map(([path, text]) => [`${folder}/${path}`, text]),
  ] as [string, string][];
  return Buffer.from(zipSync(Object.fromEntries(files.map(([path, text]) => [path, strToU8(text)]))));
}

const word = (root: string, xml: string): string =>
  `<w:${root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml">${xml}</w:${root}>`;
const run = (text: string): string => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;
const paragraph = (text: string, properties = ''): string =>
  `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;
const docx = (body: string, parts: Record<string, string> = {}): Buffer =>
  office(
    'word/document',
    word('document', `<w:body>${body}</w:body>`),
    Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, [name, word(name, xml)]])),
  );

describe('a Word document', () => {
  it('has headings by Japanese names, inherited styles and outline levels, and a title', async () => {
    const style = (id: string, name: string, rest = ''): string =>
      `<w:style w:type="paragraph" w:styleId="${id}"><w:name w:val="${name}"/>${rest}</w:style>`;
    const styles =
      style('t', '表題') +
      style('1', '見出し １') +
      style('2', 'heading 2') +
      style('own', 'Ours', '<w:basedOn w:val="2"/>');
    const styled = ['t', '1', 'own'].map((id) => paragraph(`H${id}`, `<w:pStyle w:val="${id}"/>`)).join('');
    const { title, sections } = await readDocx(
      docx(styled + paragraph('Deep', '<w:outlineLvl w:val="2"/>'), { styles }),
    );
    expect([title, sections.at(-1)?.headings]).toEqual(['Ht', ['H1', 'Hown', 'Deep']]);
  });

  it('numbers a list as Word shows it, across what interrupts it', async () => {
    const level = (at: number, format: string, text: string): string =>
      `<w:lvl w:ilvl="${at}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '第%1条')}${level(1, 'lowerRoman', '(%2)')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
    const item = (at: number): string =>
      paragraph('x', `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr>`);
    const { text } = await readDocx(
      docx(item(0) + item(1) + item(1) + paragraph('Aside') + item(0) + item(1), { numbering }),
    );
    expect(text.split('\n\n')).toEqual(['第1条 x', '(i) x', '(ii) x', 'Aside', '第2条 x', '(i) x']);
  });

  it('reads changes as accepted, with fields and text boxes, no furigana, and each footnote after its paragraph', async () => {
    const body = `<w:p>${run('Limit ')}<w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins>${run('12 ')}</w:ins>
      <w:fldSimple w:instr="REF unit">${run('bar ')}</w:fldSimple>
      <w:r><w:ruby><w:rt>${run('いか')}</w:rt><w:rubyBase>${run('以下')}</w:rubyBase></w:ruby></w:r>
      <w:r><w:footnoteReference w:id="7"/></w:r></w:p>
      <w:p><w:r><w:pict><v:oval><v:textbox><w:txbxContent>${paragraph('Boxed')}</w:txbxContent></v:textbox></v:oval></w:pict></w:r></w:p>`;
    const { text } = await readDocx(
      docx(body, { footnotes: `<w:footnote w:id="7">${paragraph('At rest.')}</w:footnote>` }),
    );
    expect(text).toBe('Limit 12 bar 以下[^1]\n\n[^1]: At rest.\n\nBoxed');
  });

  it("keeps an equation's fraction, and text that is moved or in custom markup", async () => {
    const part = (name: string, text: string): string =>
      `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;
    const body = `<w:customXml w:element="a"><w:p><w:moveFrom>${run('Gone ')}</w:moveFrom><w:moveTo>${run('Add ')}</w:moveTo>
      <m:oMath><m:f>${part('num', '1')}${part('den', '2')}</m:f></m:oMath></w:p></w:customXml>`;
    expect((await readDocx(docx(body))).text).toBe('Add (1)/(2)');
  });

  it('keeps each value of a table with merged cells under its column', async () => {
    const cell = (text: string, properties = ''): string =>
      `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(text)}</w:tc>`;
    const rows = [
      cell('Part', '<w:gridSpan w:val="2"/>') + cell('Use'),
      cell('Pump', '<w:vMerge w:val="restart"/>') + cell('Seal') + cell('Yearly'),
      cell('', '<w:vMerge/>') + cell('Rotor') + cell('Spare'),
    ];
    const { text } = await readDocx(
      docx(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`),
    );
    expect(text).toBe(
      '| Part |  | Use |\n| --- | --- | --- |\n| Pump | Seal | Yearly |\n| Pump | Rotor | Spare |',
    );
  });
});

describe('a presentation', () => {
  const words = (text: string): string => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`;
  const shape = (text: string, role = '', y = 0): string =>
    `<p:sp>${role && `<p:ph type="${role}"/>`}<a:xfrm><a:off x="0" y="${y}"/></a:xfrm>${words(text)}</p:sp>`;
  const slide = (...shapes: string[]): string => `<p:sld><p:spTree>${shapes.join('')}</p:spTree></p:sld>`;
  const frame = (xml: string): string => `<p:graphicFrame>${xml}</p:graphicFrame>`;

  it('has its footer once', async () => {
    const page = (text: string): [string, string] => ['slide', slide(shape('Internal', 'ftr'), shape(text))];
    const file = office(
      'ppt/presentation',
      '<p:presentation><p:sldIdLst><p:sldId r:id="a"/><p:sldId r:id="b"/></p:sldIdLst></p:presentation>',
      { a: page('One'), b: page('Two') },
    );
    expect((await readPptx(file)).text).toBe('One\n\nInternal\n\nTwo');
  });

  it('is read in the order shown, with notes, groups, tables, charts and SmartArt', async () => {
    const table = `<a:tbl>${['Site', 'Osaka'].map((text) => `<a:tr><a:tc>${words(text)}</a:tc></a:tr>`).join('')}</a:tbl>`;
    const file = office(
      'ppt/presentation',
      '<p:presentation><p:sldIdLst><p:sldId id="9" r:id="b"/><p:sldId id="8" r:id="a"/></p:sldIdLst></p:presentation>',
      {
        a: [
          'slide',
          slide(frame(table), frame('<c:chart r:id="chart"/>'), frame('<dgm:relIds r:dm="art"/>')),
        ],
        b: [
          'slide',
          slide(
            shape('Below', '', 900_000),
            `<p:grpSp>${shape('Grouped')}</p:grpSp>`,
            shape('Plan', 'title'),
            shape('1', 'sldNum'),
          ),
        ],
      },
      {
        '_rels/a.xml.rels': links({ chart: 'chart', art: 'diagramData' }),
        '_rels/b.xml.rels': links({ notes: 'notesSlide' }),
        'notes.xml': slide(shape('Say this', 'body'), shape('1', 'sldNum')),
        'chart.xml': `<c:chart><c:title>${words('Sales')}</c:title></c:chart>`,
        'art.xml': `<dgm:dataModel>${words('Design')}${words('Build')}</dgm:dataModel>`,
      },
    );
    const { text, title, sections } = await readPptx(file);
    expect(title).toBe('Plan');
    expect(
      sections.map(({ start, end, headings, place }) => [
        text.slice(start, end).trim(),
        headings,
        place.slide,
      ]),
    ).toEqual([
      ['# Plan\n\nGrouped\n\nBelow\n\nSay this', ['Plan'], 1],
      ['| Site |\n| --- |\n| Osaka |\n\nSales\n\nDesign\nBuild', [], 2],
    ]);
  });
});

const sheet = (rows: Record<number, string>, after = ''): string =>
  `<worksheet><dimension ref="A1:XFD1048576"/><sheetData>${Object.entries(rows)
    .map(([number, cells]) => `<row r="${number}">${cells}</row>`)
    .join('')}</sheetData>${after}</worksheet>`;
const texts = (...values: string[]): string =>
  values.map((value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`).join('');

function xlsx(sheets: Record<string, string>, { strings = '', settings = '' } = {}): Buffer {
  const list = Object.keys(sheets).map((name, at) => `<sheet name="${name}" r:id="s${at}"/>`);
  const formats = [0, 14, 10, 164, 31].map((id) => `<xf numFmtId="${id}"/>`).join('');
  return office('xl/workbook', `<workbook>${settings}<sheets>${list.join('')}</sheets></workbook>`, {
    ...Object.fromEntries(Object.values(sheets).map((xml, at) => [`s${at}`, ['worksheet', xml]])),
    strings: ['sharedStrings', `<sst>${strings}</sst>`],
    styles: [
      'styles',
      `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>${formats}</cellXfs></styleSheet>`,
    ],
  });
}

describe('a workbook', () => {
  it.each([
    ['a date', '<c s="1"><v>45356</v></c>', '2024-03-05'],
    ['a Japanese date', '<c s="4"><v>45356</v></c>', '2024年3月5日'],
    ['an ISO date', '<c s="1" t="d"><v>2024-03-05T00:00:00Z</v></c>', '2024-03-05'],
    ['a percentage', '<c s="2"><v>0.125</v></c>', '12.50%'],
    ['leading zeros', '<c s="3"><v>42</v></c>', '00042'],
    ['a long code', '<c><v>4901234567890</v></c>', '4901234567890'],
    ["a formula's result", '<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>', '0.3'],
    ['a name without its furigana', '<c t="s"><v>0</v></c>', '一覧'],
  ])('shows %s as Excel does', async (_, cell, shown) => {
    const strings = '<si><t>一覧</t><rPh><t>イチラン</t></rPh></si>';
    const { text } = await readXlsx(xlsx({ S: sheet({ 1: texts('Value'), 2: cell }) }, { strings }));
    expect(text.split('\n').at(-1)).toBe(`| ${shown} |`);
  });

  it('counts dates from 1904 where it says so', async () => {
    const file = xlsx(
      { S: sheet({ 1: '<c s="1"><v>43894</v></c>' }) },
      { settings: '<workbookPr date1904="1"/>' },
    );
    expect((await readXlsx(file)).text).toContain('2024-03-05');
  });

  it('names each sheet and numbers its rows, under a title, with merged cells and a huge declared range', async () => {
    const rows = {
      1: texts('Stock report'),
      3: texts('Site', 'Part'),
      4: texts('East', 'Bolt'),
      1_048_576: `<c r="A1048576"/>${texts('Nut')}`,
    };
    const stock = sheet(
      rows,
      '<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A4:A1048576"/></mergeCells>',
    );
    const { text, sections } = await readXlsx(xlsx({ Blank: sheet({}), 在庫: stock }));
    expect(text).toBe(
      '# 在庫\n\nStock report\n\n| Site | Part |\n| --- | --- |\n| East | Bolt |\n| East | Nut |',
    );
    expect(sections).toMatchObject([{ place: { sheet: '在庫' }, tables: [{ rowNumbers: [4, 1_048_576] }] }]);
  });

  it('warns of formulas that were never calculated', async () => {
    const { warnings } = await readXlsx(xlsx({ S: sheet({ 1: `${texts('Sum')}<c><f>1+1</f><v/></c>` }) }));
    expect(warnings).toMatchObject([{ code: 'formulas_without_results' }]);
  });

  it('is refused when a shared string unfolds into too much text', async () => {
    const file = xlsx(
      { S: sheet({ 1: '<c t="s"><v>0</v></c>'.repeat(2000) }) },
      { strings: `<si><t>${'a'.repeat(30_000)}</t></si>` },
    );
    await expect(readXlsx(file)).rejects.toMatchObject({ code: 'too_large' });
  });
});

describe('an Office file', () => {
  /** Overwrites a field of the document's entry in the zip's directory. */
  function claiming(field: 'checksum' | 'size', value: number): Buffer {
    const file = docx(paragraph('a'.repeat(100_000)));
    file.writeUInt32LE(value, file.lastIndexOf('word/document.xml') - (field === 'size' ? 22 : 30));
    return file;
  }

  it.each([
    ['unpacks past the limit', claiming('size', 2 ** 30), 'too_large', /512 MB/],
    ['inflates past the size that it claims', claiming('size', 100), 'corrupt_document', /too many bytes/],
    ['was changed on the way', claiming('checksum', 1), 'corrupt_document', /checksum/],
    ['is cut short', docx(paragraph('a')).subarray(0, 300), 'corrupt_document', /cut short/],
    [
      'is of another kind than its extension says',
      xlsx({}),
      'unsupported_format',
      /Excel workbook, not a Word/,
    ],
  ])('is refused with the cause when it %s', async (_, bytes, code, message) => {
    await expect(readDocx(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });
});
