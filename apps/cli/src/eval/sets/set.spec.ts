import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { scratchFolder } from '@shirabe/testing';
import { expectationsOf } from '../expected.ts';
import { sampleOf } from '../sample.ts';
import { halfOf } from '../scoring/index.ts';
import { Query } from './items.ts';
import { readSet } from './set.ts';

const folder = scratchFolder();

function read(content: string | Buffer, name = 'set.csv', encoding?: string) {
  writeFileSync(join(folder, name), content);
  return readSet(join(folder, name), { encoding });
}

describe('a CSV', () => {
  it.each([
    [
      "Excel's BOM and line ends",
      '\uFEFFQuestion,Documents,Answer\r\n"Why, then?","a.md\nb.md",rust|wear\r\n',
    ],
    ['semicolons', 'question;expected_documents;expected answer\nWhy, then?;"a.md\nb.md";rust | wear\n;;\n'],
    [
      'a title and numbered columns',
      'Questions\n\nquery\tdoc 1\tdoc 2\tanswer 1\tanswer 2\nWhy, then?\ta.md\tb.md\trust\twear',
    ],
    [
      'Japanese headers',
      '質問（必須）,正解文書１,正解文書２,正解文書３,期待する回答,回答可否\n"Why, then?",a.md,b.md,なし,rust｜wear,○',
    ],
  ])('is read with %s', async (_, text) => {
    expect(await read(text)).toMatchObject({
      queries: [
        { question: 'Why, then?', relevant: ['a.md', 'b.md'], answers: ['rust', 'wear'], answerable: true },
      ],
      notes: [],
    });
  });

  it('is read in Shift_JIS once that is named', async () => {
    const bytes = Buffer.from('8ebf96e20d0a93fa967b8cea', 'hex');
    await expect(read(bytes)).rejects.toThrow(/set\.csv: .*--encoding/);
    expect((await read(bytes, 'set.csv', 'shift_jis')).queries).toMatchObject([{ question: '日本語' }]);
  });

  it('takes "none" for an answer only where there is a document', async () => {
    const { queries } = await read('question,document,answer\nWho?,なし,なし\nAny fees?,a.md,None');
    expect(queries.map(({ answers }) => answers)).toEqual([[], ['None']]);
  });

  it('has the columns that were not understood named', async () => {
    expect((await read('question,where it is\nWhy?,a.md')).notes).toEqual([
      expect.stringContaining('"where it is"'),
    ]);
  });

  it.each([
    ['Why?,a.md', /no column named "question"/],
    ['question,answer\n', /holds no questions/],
    ['question,document\nWhy?,a.md\nWhy, then?,a.md', /:3 has more cells than the header/],
    ['question,document\n"Why?,a.md\nHow?,b.md', /quotes .* don't pair up/],
    ['question,answerable\nWhy?,maybe', /:2: "maybe" is neither yes nor no/],
    ['question,document\n,a.md', /:2: question: must not be empty/],
  ])('is refused with the cause: %j', (text, message) => expect(read(text)).rejects.toThrow(message));
});

it('reads JSON Lines with numbers for ids, tells cases from questions, and names a faulty line', async () => {
  const line =
    '{"id": 7, "question": "Is \\"supported\\": true?", "relevant": 12, "answers": [3], "topic": "x"}\n';
  expect((await read(line, 'a.JSONL')).queries).toMatchObject([
    { id: '7', relevant: ['12'], answers: ['3'] },
  ]);
  expect((await read('{"answer": "A.", "sources": [], "supported": null}', 'b.jsonl')).cases).toHaveLength(1);
  await expect(read(`${line}\n{"question": "Why?", "answerable": "no"}`, 'c.jsonl')).rejects.toThrow(
    /:3: answerable/,
  );
});

it.each([
  ['d.jsonl', '{"query": "Why?", "documents": ["a.md"], "ground_truth": "rust", "topic": "x"}'],
  ['d.json', '[{"質問": "Why?", "source": "a.md", "answer": "rust", "topic": "x"}]'],
])("reads %s by a CSV's names for fields, and names those that it does not know", async (name, text) => {
  expect(await read(text, name)).toMatchObject({
    queries: [{ question: 'Why?', relevant: ['a.md'], answers: ['rust'] }],
    notes: ['These fields were not read: "topic".'],
  });
});

it("reads a BEIR folder's judgements when it is given only the questions' file", async () => {
  mkdirSync(join(folder, 'beir/qrels'), { recursive: true });
  writeFileSync(join(folder, 'beir/qrels/test.tsv'), 'query-id\tcorpus-id\tscore\n1\td\t2\n');
  expect((await read('{"_id": "1", "text": "Why?"}', 'beir/queries.jsonl')).queries).toMatchObject([
    { question: 'Why?', relevant: ['d'], grades: [2] },
  ]);
});

const query = (fields: object) => ({ ...Query.parse({ question: 'Why?', ...fields }), id: 'q' });

describe('an expected document', () => {
  const ids = ['docs/a.md', 'docs/old/a.md', 'docs/b.md', 'docs/x, y.md', 'b', 'docs/ガイド.pdf'];
  const held = ids.map((document_id) => ({ collection: 'one', document_id }));
  const expectation = (cell: string, more = {}, all = held) =>
    expectationsOf([query({ relevant: [cell], ...more })], all)[0];

  it.each([
    ['b', ['b']],
    ['b.md', ['docs/b.md']],
    ['.\\old\\a.md', ['docs/old/a.md']],
    ['ガイド'.normalize('NFD'), ['docs/ガイド.pdf']],
    ['Old/A.MD', ['docs/old/a.md']],
    ['"C:\\Users\\me\\docs\\a.md"', ['docs/a.md']],
    ['/srv/docs/old/a.md', ['docs/old/a.md']],
    ['x, y.md; docs/a.md', ['docs/x, y.md', 'docs/a.md']],
    ['b.md、old/a', ['docs/b.md', 'docs/old/a.md']],
    ["['b.md', 'b']", ['docs/b.md', 'b']],
  ])('is found by %j', (cell, found) => {
    expect(expectation(cell)).toMatchObject({
      documents: found.map((document_id) => ({ document_id })),
      missing: [],
    });
  });

  it('is reported when it matches none, or several', () => {
    expect(expectation('b.md, s/b.md, a.md')?.missing).toEqual([
      { id: 'q', document: 's/b.md', candidates: [] },
      { id: 'q', document: 'a.md', candidates: ['docs/a.md in one', 'docs/old/a.md in one'] },
    ]);
  });

  it("is told from its namesake by the question's collection", () => {
    const both = [...held, { collection: 'two', document_id: 'b' }];
    expect(expectation('b', {}, both)?.missing).toHaveLength(1);
    expect(expectation('b', { collection: 'two' }, both)?.documents).toMatchObject([{ collection: 'two' }]);
  });
});

it('samples the same questions of a half, whatever their order in the file', () => {
  const queries = Array.from({ length: 40 }, (_, at) => query({ question: `Question ${at}` }));
  const sample = (some: Query[]) =>
    sampleOf({ name: 'set', queries: some, cases: [], notes: [] }, { half: 'held out', limit: 5 }).queries;
  expect(sample(queries.toReversed())).toEqual(sample(queries).toReversed());
  expect(sample(queries).map(({ question }) => halfOf(question))).toEqual(Array(5).fill('held out'));
});
