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

  it.each([
    [
      'below a note as wide as the table',
      'Prices,,As of May|Part,Name,Price|X,Bolt,4|Y,Nut,5',
      'Part,Name,Price',
    ],
    ['below a note and an empty row', 'Report,Sales||Part,Price|X,4|Y,5', 'Part,Price'],
    ['below a labelled date', 'Date:,2026-05-01|Part,Price|X,4|Y,5', 'Part,Price'],
    [
      'between sparse notes and sparse rows',
      ',a,,,b|,c|No,Set,Code,Name,Use|A,Sex|,,M,Male|,,F,Female|,,X,Other',
      'No,Set,Code,Name,Use',
    ],
    ['when the last column has no name', 'Part,Count|X,4,old|Y,5,new|Z,6,new', 'Part,Count'],
    ['when a middle column has no name', 'Name,,Role|Ann,Lee,Chief|Bo,Ito,Cook', 'Name,,Role'],
    ['above an empty row and rows of words', 'Part,Bin||W,top|X,low|Y,5|Z,6', 'Part,Bin'],
    ['above an empty row and a missing value', 'Part,Price||X,n/a|Y,5|Z,6', 'Part,Price'],
    [
      'in two tiers',
      'Site,Q1,,Q2,,Note|,Plan,Done,Plan,Done|Kobe,1,2,3,4,x|Nara,5,6,7,8,y',
      'Site,Q1 Plan,Q1 Done,Q2 Plan,Q2 Done,Note',
    ],
  ])('finds the header %s', (_, rows, header) => {
    const tables = blocksOf(...rows.split('|')).filter((block) => block.kind === 'table');
    expect(tables.map((table) => table.header.join())).toEqual([header]);
  });
});
