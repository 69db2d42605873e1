import { describe, expect, it } from '@jest/globals';
import { partsOf } from '@shirabe/language';
import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { type Block, buildDocument } from './blocks.ts';
import { linkToLines } from './forge.ts';
import {
  estimateTokens,
  excerptOf,
  type ReadDocument,
  readDocument,
  shownPassage,
  splitPassages,
} from './index.ts';

function split(document: ReadDocument, maxTokens = 64) {
  const passages = splitPassages(document, { title: 'Parts', maxTokens, countTokens: estimateTokens });
  return passages.map((passage) => ({ ...passage, url: null }));
}

function read(fileName: string, content: string) {
  return readDocument(Buffer.from(content), { fileName });
}

describe('a split table', () => {
  const rows = Array.from({ length: 30 }, (_, at) => `X-${at} | ${at * 2}`);

  it.each([
    ['a.csv', `Part | Price\n${rows.join('\n')}`],
    ['a.md', `# Stock\n| Part | Price |\n|:--|--:|\n| ${rows.join(' |\n| ')} |`],
  ])('repeats its header in every passage of %s', async (name, content) => {
    const passages = split(await read(name, content));
    expect(passages.length).toBeGreaterThan(2);
    for (const passage of passages) {
      expect(shownPassage(passage).text).toContain('| Part | Price |');
      expect(passage.searchText).toContain('Part | Price');
    }
  });

  it('cites a row alone, by its number, whatever was left out above it', async () => {
    const document = await read('a.csv', `Stock\nPart | Price\n\n${rows.join('\n\n')}`);
    const cited = split(document).flatMap((passage) =>
      partsOf(passage.text).flatMap((part) => (part.kind === 'row' ? [excerptOf(passage, part)] : [])),
    );
    expect(
      cited.map(({ text, location }) => [
        text,
        document.text.slice(location.start, location.end),
        location.rows,
      ]),
    ).toEqual(rows.map((row, at) => [`| ${row} |`, `| ${row} |`, { first: 4 + 2 * at, last: 4 + 2 * at }]));
  });

  it('gives each part of a wide row its own columns and the first cell', async () => {
    const columns = Array.from({ length: 40 }, (_, at) => at);
    const csv = `Pump,${columns.map((at) => `c${at}`).join()}\nP-1,${columns.map((at) => `v${at}`).join()}`;
    const parts = split(await read('a.csv', csv)).flatMap(({ text }) =>
      partsOf(text).filter(({ kind }) => kind === 'row'),
    );
    expect(parts.length).toBeGreaterThan(2);
    expect(parts.map(({ text }) => /^Pump: P-1; (.*)/.exec(text)[1]).join('; ')).toBe(
      columns.map((at) => `c${at}: v${at}`).join('; '),
    );
  });
});

it('keeps a slide with only a title on its own slide', () => {
  const slides = [1, 2].flatMap((slide): Block[] => [
    { kind: 'place', slide },
    { kind: 'heading', level: 1, text: `Part ${slide}` },
  ]);
  expect(split(buildDocument(slides)).map(({ text, location }) => [text, location.slide])).toEqual([
    ['# Part 1', 1],
    ['# Part 2', 2],
  ]);
});

it('cites a passage that was stored with no rows or lines', () => {
  const location = { start: 10, end: 19, heading: null, page: null };
  const url = 'https://github.com/o/r/blob/main/a.md';
  expect(excerptOf({ text: 'One. Two.', location, url }, { start: 5, end: 9 })).toEqual({
    text: 'Two.',
    location: { ...location, start: 15 },
    url,
  });
});

it.each([
  ['https://github.com/o/r/blob/main/a.py', '#L3-L5'],
  ['https://git.example.com/o/r/blob/abc/docs/a.md', '?plain=1#L3-L5'],
  ['https://gitlab.com/g/sub/r/-/blob/main/a.md', '?plain=1#L3-5'],
  ['https://bitbucket.org/o/r/src/main/a.py', '#lines-3:5'],
  ['https://codeberg.org/o/r/src/commit/abc/a.md', '?display=source#L3-L5'],
  ['https://wiki.example.com/a/b/src/c.py', ''],
  ['not a url', ''],
])('links lines of %s with %j', (url, added) => {
  expect(linkToLines(url, { first: 3, last: 5 })).toBe(url + added);
});

it('loses no text of any structure, fits the window and knows where each passage is', async () => {
  const unit = fc.constantFrom(
    'Bolt ',
    'It turns. ',
    '再試行。',
    '😀',
    'x'.repeat(70),
    '|',
    '\\',
    '"',
    '# ',
    '\n',
    '\n\n',
    '```',
    '4.2',
    'か\u3099',
  );
  const words = fc.string({ unit, maxLength: 8 });
  const cells = fc.array(words, { minLength: 1, maxLength: 8 });
  const grid = fc.array(cells, { minLength: 1, maxLength: 8 });
  const block = fc.oneof(
    fc.record({
      kind: fc.constantFrom('heading', 'paragraph', 'code'),
      level: fc.integer({ min: 1, max: 3 }),
      text: words,
    }),
    fc.record({ kind: fc.constant('place'), page: fc.nat(3), slide: fc.nat(2) }),
    fc.tuple(grid, fc.boolean()).map(([[header, ...rows], isSheet]) => ({
      kind: 'table',
      header,
      rows,
      rowNumbers: isSheet ? rows.map((_, at) => 2 * at + 2) : undefined,
    })),
  );
  const built = fc
    .array(block, { maxLength: 6 })
    .map((blocks) => buildDocument([...blocks, { kind: 'paragraph', text: 'End' }] as Block[]));
  const data = fc
    .dictionary(
      words,
      fc.oneof(words, cells, fc.array(fc.dictionary(words, words, { maxKeys: 3 }), { maxLength: 3 })),
      { maxKeys: 4 },
    )
    .map((value) => ({ ...value, end: 1 }));
  const linesOf = (...units: string[]) =>
    fc
      .array(fc.oneof(words, fc.constantFrom(...units)), { maxLength: 30 })
      .map((lines) => `${lines.join('\n')}\n\nEnd`);
  const file = fc.oneof(
    built.map(({ text }) => ['a.md', text]),
    grid.map((rows) => [
      'a.csv',
      `${rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join('\n')}\nEnd`,
    ]),
    data.map((value) => ['a.json', JSON.stringify(value, null, 1)]),
    data.map((value) => ['a.yaml', stringify(value)]),
    linesOf('class A:', '  def b(self):', 'def c(): pass', '    return 1', '@d').map((text) => [
      'a.py',
      text,
    ]),
    linesOf('Title\n=====', '=== ===', 'a   b', 'So::\n', '  code', '+--+--+', '| a | b |').map((text) => [
      'a.rst',
      text,
    ]),
    linesOf('<h2>', '</h2>', '<table>', '<tr>', '<td rowspan=2>', '<th>', '</table>', '<pre>', '<li>').map(
      (text) => ['a.html', text],
    ),
  );

  await fc.assert(
    fc.asyncProperty(
      fc.oneof({ weight: 4, arbitrary: file }, { weight: 1, arbitrary: built }),
      fc.integer({ min: 24, max: 200 }),
      async (input, maxTokens) => {
        const document = Array.isArray(input) ? await read(input[0], input[1]) : input;
        let covered = 0;
        for (const passage of split(document, maxTokens)) {
          const { text, location } = excerptOf(passage, { start: 0, end: passage.text.length });
          expect(location.start).toBeGreaterThanOrEqual(covered);
          expect(document.text.slice(covered, location.start).trim()).toBe('');
          expect(text).toBe(document.text.slice(location.start, location.end));
          expect(text !== '' && passage.text.isWellFormed()).toBe(true);
          expect(estimateTokens(passage.searchText)).toBeLessThanOrEqual(maxTokens);
          expect(location.lines?.first).toBe(
            document.lines?.[document.text.slice(0, location.start).split('\n').length - 1],
          );
          covered = location.end;
        }
        expect(document.text.slice(covered).trim()).toBe('');
      },
    ),
    { seed: 4, numRuns: 150 },
  );
});
