import { extname } from 'node:path';
import { parseOrRefuse } from '@shirabe/contracts';
import { csvRows, type CsvRow } from '@shirabe/documents/csv';
import { fieldOf, type Field } from './columns.ts';
import { badSet, Query, type QuestionSet } from './items.ts';
import { readText } from './lines.ts';

const YES = /^(?:true|t|yes|y|1|はい|可|可能|あり|[○〇◯✓])$/i;
const NO = /^(?:false|f|no|n|0|いいえ|不可|不可能|なし|[×✕✗])$/i;
/** What people put in place of a list of documents that would be empty. */
const NONE = /^(?:[-–—ー]*|n\/a|none|null|なし|該当なし|\[\])$/i;

function yesOrNo(cell: string | undefined, place: string): boolean | undefined {
  const word = cell?.normalize('NFKC');
  if (word === undefined) return undefined;
  if (YES.test(word) || NO.test(word)) return YES.test(word);
  throw badSet(
    `${place}: "${word.slice(0, 80)}" is neither yes nor no. Write one of those, or leave it empty.`,
  );
}

function readRow({ line, cells }: CsvRow, fields: (Field | undefined)[], path: string): Query | undefined {
  const place = `${path}:${line}`;
  if (cells.slice(fields.length).some((cell) => cell.trim()))
    throw badSet(
      `${place} has more cells than the header. Put quotes around a value that holds the separator.`,
    );
  const all = (field: Field) => cells.flatMap((cell, at) => (fields[at] === field && cell.trim()) || []);
  const [question] = all('question');
  const relevant = all('relevant')
    .flatMap((cell) => cell.split('\n'))
    .filter((name) => !NONE.test(name.trim()));
  // "None" can be an answer, but not in a row that says the same of its documents.
  const saysNone = relevant.length === 0 && all('relevant').length > 0;
  const answers = all('answers')
    .filter((cell) => !(saysNone && NONE.test(cell)))
    .flatMap((cell) => cell.split(/[|｜]/));
  if (question === undefined && relevant.length + answers.length === 0) return undefined;

  const row = {
    question: question ?? '',
    relevant,
    answers: answers.map((answer) => answer.trim()),
    collection: all('collection')[0],
    answerable: yesOrNo(all('answerable')[0], place),
    answer_in_text: yesOrNo(all('answer_in_text')[0], place),
  };
  return { ...parseOrRefuse(Query, row, place), id: all('id')[0] ?? `line ${line}` };
}

export async function readCsv(
  path: string,
  encoding?: string,
): Promise<Pick<QuestionSet, 'queries' | 'notes'>> {
  const usual = extname(path).toLowerCase() === '.tsv' ? '\t' : ',';
  const { grid, warnings } = csvRows(await readText(path, encoding), usual);
  if (warnings.length > 0)
    throw badSet(
      `The quotes in ${path} don't pair up. Close the one that is open, and double any inside a value.`,
    );

  // A title may stand above the header, and may itself be "Questions".
  const [header] = grid
    .slice(0, 30)
    .map((row) => ({ ...row, fields: row.cells.map(fieldOf) }))
    .filter(({ fields }) => fields.includes('question'))
    .sort((a, b) => b.fields.filter(Boolean).length - a.fields.filter(Boolean).length);
  if (!header)
    throw badSet(
      `${path} has no column named "question" or "質問". Add a header, such as: question,documents,answer`,
    );
  const { fields, cells: names, number } = header;
  if (fields.indexOf('question') !== fields.lastIndexOf('question'))
    throw badSet(
      `${path}:${header.line} has two columns of questions. Rename the one that is not to be asked.`,
    );

  const unread = names.filter((name, at) => name.trim() && !fields[at]).map((name) => `"${name.trim()}"`);
  return {
    queries: grid
      .slice(number)
      .filter(({ cells }) => cells.join() !== names.join())
      .flatMap((row) => readRow(row, fields, path) ?? []),
    notes: unread.length > 0 ? [`These columns were not read: ${unread.join(', ')}.`] : [],
  };
}
