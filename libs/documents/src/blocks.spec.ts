import { describe, expect, it } from '@jest/globals';
import { buildDocument } from './blocks.ts';
import { gridBlocks } from './grid.ts';

describe('buildDocument', () => {
  it('carries headings across pages, and takes offsets after normalising', () => {
    const { text, sections } = buildDocument([
      { kind: 'place', page: 1 },
      { kind: 'heading', level: 1, text: 'か\u3099\0' },
      { kind: 'paragraph', text: 'One\r\ntwo' },
      { kind: 'place', page: 2 },
      { kind: 'table', header: ['a'], rows: [['x|y', 'two\nlines']] },
    ]);
    expect(
      sections.map(({ start, end, headings, place }) => [text.slice(start, end), headings, place]),
    ).toEqual([
      ['# が\n\nOne\ntwo\n\n', ['が'], { page: 1 }],
      ['| a |  |\n| --- | --- |\n| x\\|y | two lines |', ['が'], { page: 2 }],
    ]);
  });

  it("leaves a slide's heading behind with it", () => {
    const { sections } = buildDocument([
      { kind: 'place', slide: 1 },
      { kind: 'heading', level: 1, text: 'Plan' },
      { kind: 'place', slide: 2 },
      { kind: 'paragraph', text: 'Untitled' },
    ]);
    expect(sections.map(({ headings }) => headings)).toEqual([['Plan'], []]);
  });
});

describe('gridBlocks', () => {
  const blocksOf = (...rows: string[]) =>
    gridBlocks(rows.map((row, at) => ({ number: at + 1, cells: row.split(',') })));

  it("finds the header below a title and empty rows, and keeps the rows' numbers", () => {
    expect(blocksOf(',Prices', ',Date:,May', '', ',Part,Name,Price', ',X-1,Bolt,4', ',,', ',X-2,,5')).toEqual(
      [
        { kind: 'paragraph', text: 'Prices' },
        { kind: 'paragraph', text: 'Date: May' },
        {
          kind: 'table',
          header: ['Part', 'Name', 'Price'],
          rows: [
            ['X-1', 'Bolt', '4'],
            ['X-2', '', '5'],
          ],
          rowNumbers: [5, 7],
        },
      ],
    );
  });

  it.each([
    [
      [',Total', 'a,1', 'b,2'],
      ['', 'Total'],
    ],
    [
      ['Region,2024,2025', 'East,1,2'],
      ['Region', '2024', '2025'],
    ],
    [['Bolt,4.20', 'Nut,0.10'], []],
  ])('takes the header of %j to be %j', (rows, header) => {
    expect(blocksOf(...rows)).toMatchObject([{ header }]);
  });
});
