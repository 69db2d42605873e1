import { describe, expect, it } from '@jest/globals';
import { placeName } from '@shirabe/contracts';
import { estimateTokens, readDocument, splitPassages } from '../index.ts';

function read(fileName: string, content: string | Uint8Array, encoding?: string) {
  return readDocument(typeof content === 'string' ? Buffer.from(content) : content, { fileName, encoding });
}

async function textOf(...file: Parameters<typeof read>) {
  return (await read(...file)).text;
}

async function placesOf(...file: Parameters<typeof read>) {
  const passages = splitPassages(await read(...file), {
    title: '',
    maxTokens: 256,
    countTokens: estimateTokens,
  });
  return passages.map(({ location }) => `${location.heading ?? '-'} @ ${placeName(location)}`);
}

/** 調べ in Shift_JIS, between two ASCII texts. */
function shiftJis(before: string, after = '') {
  return Buffer.from(`${before}\x92\xb2\x82\xd7${after}`, 'latin1');
}

describe('CSV', () => {
  const table = '| Part | Price |\n| --- | --- |\n| X-1 | 4,20 |\n| X-2 | 5,10 |';

  it.each([
    ['quotes', 'Part,Price\nX-1,"4,20"\nX-2, "5,10"'],
    ['semicolons', 'Part;Price\r\nX-1;4,20\r\nX-2;5,10\r\n'],
    ['tabs in UTF-16', Buffer.from('\uFEFFPart\tPrice\nX-1\t4,20\nX-2\t5,10', 'utf16le')],
    ['bars', 'Part|Price\nX-1|4,20\nX-2|5,10'],
    ["Excel's sep= line", 'sep=:\nPart:Price\nX-1:4,20\nX-2:5,10'],
    ['empty rows and columns', ';;;\n;Part;Price;\n\n;X-1;4,20;\n;;;\n;X-2;5,10;\n'],
  ])('reads the same table with %s', async (_, content) => {
    expect(await textOf('部品 表.CSV', content)).toBe(table);
  });

  it('numbers rows as a spreadsheet does, and lines as an editor does', async () => {
    const document = await read('a.csv', 'Prices, May\n\nPart;Note;Price\nX-1;"two\nlines";4\n\nX-2;short');
    expect(document.text).toBe(
      'Prices, May\n\n| Part | Note | Price |\n| --- | --- | --- |\n| X-1 | two lines | 4 |\n| X-2 | short |',
    );
    expect(document.sections[0].tables[0].rowNumbers).toEqual([4, 6]);
    expect(document.lines).toEqual([1, 1, 3, 3, 4, 7]);
  });

  it('gives a second table its own header, rows and lines', async () => {
    const csv = 'Part,Price\nX,4\n\nY,5\n\nStaff\nName,Role,Phone\nAnn,Chief,123\nBo,Cook,456';
    const { text, sections, lines } = await read('a.csv', csv);
    expect(text).toContain('| Y | 5 |\n\nStaff\n\n| Name | Role | Phone |\n| --- |');
    expect(sections.map(({ tables }) => tables[0].rowNumbers)).toEqual([
      [2, 4],
      [8, 9],
    ]);
    expect(lines).toEqual([1, 1, 2, 4, 4, 6, 6, 7, 7, 8, 9]);
  });

  it('lets no open quote swallow the rows after it', async () => {
    expect(await read('a.csv', 'Part,Note\nX-1,"open\nX-2,shut')).toMatchObject({
      text: expect.stringContaining('| X-2 | shut |'),
      warnings: [{ code: 'unpaired_quote' }],
    });
  });
});

describe('HTML', () => {
  const menu = '<a href="/">Home</a> <a href="/about">About us</a>';
  const body =
    '<h1>Pumps<a class="headerlink" href="#p">¶</a></h1><p>They  move\n10<sup>3</sup> litres of <b>water</b> an hour.';

  it.each([
    ['a main element', `<div>Sign in</div><main><nav>${menu}</nav>${body}</main>`],
    [
      'no main element',
      `<header>${menu}</header><div class="sidebar">${menu}</div>${body}<footer>© Acme</footer>`,
    ],
    ['an empty main element', `<main></main><script>go()</script><form>${body}</form>`],
    ['a menu that is never closed', `<nav>${body}`],
    ['a table for its layout', `<table><tr><td><div id="menu">${menu}</div><td>${body}</table>`],
  ])('keeps only the body of a page with %s', async (_, page) => {
    expect(await read('a.html', `<title>Pumps | Acme</title>${page}`)).toMatchObject({
      title: 'Pumps | Acme',
      text: '# Pumps\n\nThey move 10^3 litres of water an hour.',
    });
  });

  it.each([
    [
      'XHTML with an empty script',
      '<?xml version="1.0"?><html><head><script src="a"/></head><p>Body</p></html>',
      'Body',
    ],
    [
      'a body outside its main element',
      '<main>Hi</main><h1>Pumps</h1><p>They move water.',
      'They move water.',
    ],
    ['wrapped Japanese and a soft hyphen', '<p>冷却ルー\n  プ cool&shy;ant', '冷却ループ coolant'],
    ['a fraction', '<p>Add <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cup', 'Add 1/2 cup'],
    [
      'a hidden formula',
      '<p>So <span style="display:none"><math alttext="y^2"><mi>y</mi></math></span> grows',
      'So y^2 grows',
    ],
    [
      'a formula that is also drawn',
      '<p>So <math><mi>y</mi></math><span class="katex-html">y</span> grows',
      'So y grows',
    ],
    [
      'a picture for a value',
      '<table><tr><th>Plan<th>SSO<tr><td>Pro<td><img alt="Yes"></table>',
      '| Pro | Yes |',
    ],
    [
      'a header in two tiers',
      '<table><tr><th colspan=2>Q1<th colspan=2>Q2<tr><th>In<th>Out<th>In<th>Out<tr><td>1<td>2<td>3<td>4</table>',
      '| Q1 In | Q1 Out | Q2 In | Q2 Out |',
    ],
  ])('reads %s', async (_, page, text) => {
    expect(await textOf('a.html', page)).toContain(text);
  });

  it('keeps lists, code, and merged cells under their columns', async () => {
    const page =
      '<ol start=3><li>Open</ol><pre class="language-py">if a:\n  b &lt; 1</pre><table><tr><th>Site<th>Pump<tr><td rowspan=2>Kobe<td>P1<tr><td>P2</table>';
    expect(await textOf('a.htm', page)).toBe(
      '3. Open\n\n```py\nif a:\n  b < 1\n```\n\n| Site | Pump |\n| --- | --- |\n| Kobe | P1 |\n| Kobe | P2 |',
    );
  });
});

describe('JSON and YAML', () => {
  it('give each value its path and its line', async () => {
    const json =
      '{\n"db": {"version": 1.10}, // pinned\n"users": [\n{"age": 30,\n"name": "\\u8abf"}],\n"tags": ["a", "b"],}';
    expect(await read('a.json', json)).toMatchObject({
      text: '// pinned\ndb.version: 1.10\nusers[name=調].age: 30\nusers[name=調].name: 調\ntags: a, b',
      lines: [2, 2, 4, 5, 6],
    });
  });

  it('follow aliases, and keep comments and every document', async () => {
    const yaml =
      'base: &b {port: 80, tls: no}\nweb:\n  <<: *b\n  # Always.\n  tls: yes\n---\nrun: |\n  # one\n  two\n: odd\nnone:';
    expect(await read('a.yml', yaml)).toMatchObject({
      text: 'base.port: 80\nbase.tls: no\nweb.port: 80\n# Always.\nweb.tls: yes\nrun: # one\n  two\nodd\nnone:',
      lines: [1, 1, 3, 4, 5, 8, 9, 10, 11],
    });
  });

  it('name the objects of a manifest', async () => {
    const object = (kind: string) => `kind: ${kind}\nmetadata:\n  name: web\n`;
    expect(await placesOf('a.yaml', `${object('Service')}---\n${object('Job')}`)).toEqual([
      'Service web @ lines 1–3',
      'Job web @ lines 5–7',
    ]);
  });

  it('stop following aliases that multiply or loop', async () => {
    const levels = Array.from(
      { length: 30 },
      (_, at) => `l${at + 1}: &l${at + 1} [*l${at}, *l${at}, *l${at}]`,
    );
    const text = await textOf('a.yaml', `l0: &l0 [x, *l0]\n${levels.join('\n')}`);
    expect(text).toContain('l30: *l29');
    expect(text.length).toBeLessThan(1_000_000);
  });

  it.each([
    ['{{- if .Values.on }}\nname: {{ .Values.name }}\n{{- end }}', []],
    ['a: [1\nb: 2', [{ code: 'invalid_yaml' }]],
  ])('keep %j as it is written', async (text, warnings) => {
    expect(await read('a.yaml', text)).toMatchObject({ text, warnings });
  });
});

describe('source code', () => {
  it.each([
    [
      'a.py',
      'import os\n\n# Why\n@cached\ndef load():\n  pass\nclass Pump:\n  def run(self):\n    pass\nmain()',
      ['- @ line 1', 'load @ lines 3–6', 'Pump @ line 7', 'Pump > run @ lines 8–9', '- @ line 10'],
    ],
    [
      'a.ts',
      '/** Doc */\nexport const go = () => 1;\nexport class A {\n  b() {}\n}',
      ['go @ lines 1–2', 'A @ line 3', 'A > b @ lines 4–5'],
    ],
    ['a.go', 'package a\ntype T struct{}\nfunc (t T) Run() {}', ['- @ line 1', 'T @ line 2', 'Run @ line 3']],
    ['a.c', 'static char *name(int a) {\n  return 0;\n}', ['name @ lines 1–3']],
    ['A.java', 'class A {\n  int size() { return 1; }\n}', ['A @ line 1', 'A > size @ lines 2–3']],
    ['a.rb', 'module A\n  def b\n  end\nend', ['A @ line 1', 'A > b @ lines 2–4']],
    ['a.sql', '-- People\nCREATE TABLE IF NOT EXISTS "app"."users" (id int);', ['app.users @ lines 1–2']],
    ['a.toml', 'a = 1\n[tool.x]\nb = 2', ['- @ line 1', 'tool.x @ lines 2–3']],
    ['Makefile', 'CC := gcc\nbuild: a.c\n\tcc a.c', ['- @ line 1', 'build @ lines 2–3']],
    [
      'ci/Dockerfile.dev',
      'FROM node AS build\nRUN make\nFROM scratch',
      ['build @ lines 1–2', 'scratch @ line 3'],
    ],
  ])('splits %s at its definitions', async (name, source, places) => {
    expect(await placesOf(name, source)).toEqual(places);
  });
});

describe('other formats', () => {
  it("counts Markdown's lines from the top of the file, and writes its dates as ISO text", async () => {
    const file = [
      'a.md',
      '---\nday: 2026-03-01\nat: 2026-03-01 09:00:00 +0900\n---\n\n# Plan\nText',
    ] as const;
    expect((await read(...file)).metadata).toEqual({ day: '2026-03-01', at: '2026-03-01T09:00:00+09:00' });
    expect(await placesOf(...file)).toEqual(['Plan @ lines 6–7']);
  });

  it.each(['a: [', `a: ${'long '.repeat(4000)}`])(
    'makes no heading of front matter that stays text',
    async (inner) => {
      const { text, sections } = await read('a.md', `---\n${inner}\n---\nText`);
      expect([text.includes(inner), sections.flatMap(({ headings }) => headings)]).toEqual([true, []]);
    },
  );

  it("leaves Markdown's embedded pictures out, and keeps its lines", async () => {
    const markdown = '![plan](data:image/png;base64,iVBORw0K)\nText';
    expect(await read('a.md', markdown)).toMatchObject({ text: '![plan]()\nText', lines: [1, 2] });
  });

  it('reads Markdown that is all front matter', async () => {
    expect(await read('a.md', '---\ntitle: Pumps\nsummary: They move water\n---\n')).toMatchObject({
      title: 'Pumps',
      text: expect.stringContaining('They move water'),
    });
  });

  it("keeps a notebook's output that only looks like a picture's stand-in", async () => {
    const outputs = [
      { text: '<b>printed</b>' },
      { data: { 'text/plain': '<Response [200]>' } },
      { data: { 'text/plain': '<Math object>', 'text/latex': '$x$' } },
      { data: { 'text/plain': '[<Line2D at 0x7f>]' } },
    ];
    const text = await textOf(
      'a.ipynb',
      JSON.stringify({ nbformat: 4, cells: [{ cell_type: 'code', outputs }], metadata: {} }),
    );
    expect(text.split(/[`\n]+/).filter(Boolean)).toEqual(['<b>printed</b>', '<Response [200]>', '$x$']);
  });

  it('reads a message that starts with an empty line', async () => {
    expect(await textOf('a.eml', '\r\nSubject: Plan\r\n\r\nText')).toBe('# Plan\n\nText');
  });

  it("reads reStructuredText's titles, code and tables", async () => {
    const rst = [
      '=====\nPumps\n=====\n\nCall :func:`~run`::\n\n  # fast\n  run()\n\nSizes\n-----\n',
      '==== =====\nName Litres\n==== =====\n小型 5\n==== =====\n',
      '+----+---+\n| a  | b |\n+====+===+\n| c  | d |\n| e  |   |\n+----+---+\n',
      '.. list-table:: Ports\n   :header-rows: 1\n\n   * - Use\n     - Port\n   * - web\n     - 80',
    ].join('\n');
    const { text, title } = await read('a.rst', rst);
    expect(title).toBe('Pumps');
    expect(text.split(/\n{2,}/)).toEqual([
      '# Pumps',
      'Call `run`:\n```\n# fast\nrun()\n```',
      '## Sizes',
      '| Name | Litres |\n| --- | --- |\n| 小型 | 5 |',
      '| a | b |\n| --- | --- |\n| c e | d |',
      'Ports',
      '| Use | Port |\n| --- | --- |\n| web | 80 |',
    ]);
    expect(await placesOf('a.rst', rst)).toEqual(['Pumps @ lines 2–8', 'Pumps > Sizes @ lines 10–31']);
  });

  it("reads a notebook's cells and outputs, without its pictures", async () => {
    const outputs = [
      { text: ['10%\r100%\n'] },
      { data: { 'image/png': 'iVBORw0K', 'text/plain': '<Figure>' } },
    ];
    const cells = [
      { cell_type: 'markdown', source: ['# Fit\n', '![plot](data:image/png;base64,iVBORw0K)'] },
      { cell_type: 'code', source: '# not a heading\nfit()', outputs },
    ];
    expect(await read('a.ipynb', JSON.stringify({ nbformat: 4, metadata: {}, cells }))).toMatchObject({
      title: 'Fit',
      text: '# Fit\n\n![plot]()\n\n```\n# not a heading\nfit()\n```\n\n```\n100%\n```',
    });
  });

  it("takes a message's headers for metadata, and reports its attachments", async () => {
    const mail = [
      'From: Ops <ops@example.com>\nSubject: =?shift_jis?B?krKC1w==?=\nDate: Sun, 1 Mar 2026 09:00:00 +0900',
      'Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=iso-8859-1',
      'Content-Transfer-Encoding: quoted-printable\n\n<p>Caf=E9</p>\n--b\nContent-Type: application/pdf',
      'Content-Disposition: attachment; filename=plan.pdf\n\nx\n--b--',
    ].join('\n');
    expect(await read('a.eml', mail)).toMatchObject({
      title: '調べ',
      text: '# 調べ\n\nFrom: Ops <ops@example.com>\nDate: 2026-03-01T00:00:00.000Z\n\nCafé',
      metadata: { subject: '調べ', from: 'Ops <ops@example.com>', date: '2026-03-01T00:00:00.000Z' },
      warnings: [{ code: 'attachments_skipped', detail: expect.stringContaining('plan.pdf') }],
    });
  });
});

describe('encodings', () => {
  it.each([
    ['a.csv', shiftJis('')],
    ['a.html', shiftJis('<p>')],
    ['a.json', shiftJis('"', '"')],
    ['a.py', shiftJis('# ')],
    ['body.eml', shiftJis('Subject: a\n\n')],
    ['cr.eml', shiftJis('Subject: a\r\r')],
    ['subject.eml', shiftJis('Subject: ', '\n\na')],
    [
      'base64.eml',
      Buffer.from('Subject: a\nContent-Type: text/plain\nContent-Transfer-Encoding: base64\n\nkrKC1w=='),
    ],
  ])('%s needs the option if it declares none', async (name, bytes) => {
    await expect(read(name, bytes)).rejects.toMatchObject({
      code: 'unknown_encoding',
      message: expect.stringContaining('--encoding'),
    });
    expect(await textOf(name, bytes, 'shift_jis')).toContain('調べ');
  });

  it.each([
    ['a.txt', '', '調べ'],
    ['body.eml', 'Subject: a\n\n', '# a\n\n調べ'],
    ['subject.eml', 'Subject: ', '# 調べ'],
  ])('knows ISO-2022-JP in %s from the ASCII that it passes for', async (name, before, text) => {
    const bytes = Buffer.from(`${before}\x1b$BD4$Y\x1b(B`);
    await expect(read(name, bytes)).rejects.toThrow('iso-2022-jp');
    expect(await textOf(name, bytes, 'iso-2022-jp')).toBe(text);
  });

  it.each([
    ['a.txt', Buffer.from('調べ'), 'shift_jis'],
    ['a.txt', Buffer.from('調べ'), 'utf-16le'],
    ['a.html', Buffer.from('<meta charset=shift_jis>調べ'), undefined],
    ['a.html', shiftJis('<meta charset=shift_jis>'), 'windows-1252'],
    ['a.py', shiftJis('# coding: cp932\n# '), 'windows-1252'],
    ['a.eml', shiftJis('Subject: a\nContent-Type: text/plain;\n charset=shift_jis\n\n'), 'windows-1252'],
  ])("%s is not garbled by its folder's encoding", async (name, bytes, encoding) => {
    expect(await textOf(name, bytes, encoding)).toContain('調べ');
  });
});

describe('refusals', () => {
  it.each(['csv', 'html', 'rst', 'ipynb', 'json', 'yaml', 'eml', 'py'])(
    'an empty .%s file is called empty',
    async (kind) => {
      await expect(read(`a.${kind}`, '\n')).rejects.toMatchObject({ code: 'empty_document' });
    },
  );

  it.each(['csv', 'html', 'json', 'eml', 'py'])('a binary .%s file is called binary', async (kind) => {
    await expect(
      read(
        `a.${kind}`,
        Uint8Array.from({ length: 999 }, (_, at) => (at * 37) % 256),
      ),
    ).rejects.toThrow('binary');
  });

  it.each([
    ['a.json', '{\n"a": [1', /not valid JSON.*line 2/],
    ['a.ipynb', '{"cells": 3}', /not a Jupyter notebook/],
    ['a.eml', 'Just some words', /not an e-mail/],
    ['a.json', '['.repeat(100_000), /512 levels/],
    ['a.yaml', '['.repeat(100_000), /512 levels/],
    ['a.yaml', '- '.repeat(100_000), /512 levels/],
    ['a.html', '<div>'.repeat(100_000), /512 levels/],
  ])('a faulty %s fails with its cause', async (name, content, cause) => {
    await expect(read(name, content)).rejects.toThrow(cause);
  });

  it.each([
    ['a.json', `${'['.repeat(500)}"deep"${']'.repeat(500)}`],
    ['a.yaml', `${'['.repeat(500)}deep${']'.repeat(500)}`],
    ['a.html', `${'<div>'.repeat(500)}deep`],
  ])('%s is read just within the limit on nesting', async (name, content) => {
    expect(await read(name, content)).toMatchObject({ text: expect.stringContaining('deep'), warnings: [] });
  });
});
