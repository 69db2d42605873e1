import { readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Question } from '@shirabe/contracts';
import { z } from 'zod';
import { badSet, Query, Text } from './items.ts';
import { readLines, readText } from './lines.ts';

const BeirQuery = z.object({ _id: Text, text: Question }).transform(({ _id, text }) => ({ id: _id, text }));

const BeirDocument = z
  .object({ _id: Text, title: z.string().nullish(), text: z.string() })
  .transform(({ _id, title, text }) => ({ id: _id, title, text: text.trim() === '' ? title : text }));

async function qrelsFile(folder: string, asked?: string): Promise<string> {
  const files = (await readdir(join(folder, 'qrels'))).filter((file) => file.endsWith('.tsv'));
  const splits = files.map((file) => basename(file, '.tsv'));
  const split = asked ?? (splits.length === 1 ? splits[0] : undefined) ?? 'test';
  if (splits.includes(split)) return join(folder, 'qrels', `${split}.tsv`);
  throw badSet(`${folder} has no qrels/${split}.tsv. Give --qrels one of: ${splits.join(', ') || 'none'}.`);
}

/** The queries that a split judges some document relevant to. */
export async function readBeir(folder: string, split?: string, encoding?: string): Promise<Query[]> {
  const queries = await readLines(join(folder, 'queries.jsonl'), BeirQuery, encoding);
  const questions = new Map(queries.map(({ id, text }) => [id, text]));
  const path = await qrelsFile(folder, split);
  const judgements = (await readText(path, encoding)).split('\n').flatMap((line, at) => {
    const [id = '', document = '', score = ''] = line.split('\t').map((cell) => cell.trim());
    const grade = Number.parseFloat(score);
    if (line.trim() === '' || (at === 0 && score !== '' && Number.isNaN(grade))) return [];
    if (Number.isNaN(grade))
      throw badSet(
        `${path}:${at + 1} must hold a query's id, a document's id and a score, with tabs between.`,
      );
    if (!questions.has(id))
      throw badSet(`${path}:${at + 1} names the query "${id}", which queries.jsonl lacks.`);
    return grade > 0 ? [{ id, document, grade }] : [];
  });
  return [...Map.groupBy(judgements, ({ id }) => id)].map(([id, judged]) => ({
    ...Query.parse({ question: questions.get(id), relevant: judged.map(({ document }) => document) }),
    id,
    grades: judged.map(({ grade }) => grade),
  }));
}

/** Writes a BEIR corpus as the JSON Lines that `add` takes. */
export async function convertCorpus(from: string, to: string, encoding?: string): Promise<void> {
  const documents = await readLines(from, BeirDocument, encoding);
  await writeFile(to, documents.map((document) => JSON.stringify(document)).join('\n'));
}
