import { existsSync, statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { addInputs, type AddReport } from '../../add/add.ts';
import { findInput } from '../../add/inputs.ts';
import type { Client } from '../../client/client.ts';
import { convertCorpus, readBeir } from './beir.ts';
import { readCsv } from './csv.ts';
import { badSet, Case, type QuestionSet } from './items.ts';
import { queriesIn } from './json.ts';
import { parseJson, readEntries, readLines, readText } from './lines.ts';

export interface SetOptions {
  encoding?: string;
  qrels?: string;
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function isBeir(folder: string): boolean {
  return isFolder(join(folder, 'qrels'));
}

async function readFolder(folder: string, { encoding, qrels }: SetOptions): Promise<Partial<QuestionSet>> {
  if (isBeir(folder)) return { queries: await readBeir(folder, qrels, encoding) };
  const [queries, cases] = [join(folder, 'queries.jsonl'), join(folder, 'cases.jsonl')];
  if (!existsSync(queries) && !existsSync(cases))
    throw badSet(
      `${folder} holds no queries.jsonl or cases.jsonl. Give a folder that does, or the file of questions.`,
    );
  return {
    ...queriesIn(existsSync(queries) ? await readEntries(queries, encoding) : []),
    cases: existsSync(cases) ? await readLines(cases, Case, encoding) : [],
  };
}

/** A .json file is a saved report, unless it holds a list. */
export async function isReport(path: string, { encoding }: SetOptions): Promise<boolean> {
  if (extname(path).toLowerCase() !== '.json' || isFolder(path)) return false;
  return !/^\s*\[/.test(await readText(path, encoding));
}

async function readList(path: string, encoding?: string): Promise<Partial<QuestionSet>> {
  const values = [parseJson(await readText(path, encoding), path)].flat();
  return queriesIn(
    values.map((value, at) => ({ value, position: `item ${at + 1}`, place: `${path}, item ${at + 1}` })),
  );
}

async function readSingleFile(path: string, options: SetOptions): Promise<Partial<QuestionSet>> {
  const { encoding } = options;
  // BEIR's questions mean nothing without the judgements beside them.
  if (basename(path) === 'queries.jsonl' && isBeir(dirname(path))) return readFolder(dirname(path), options);
  if (/\.json$/i.test(path)) return readList(path, encoding);
  if (/\.(?:xlsx?|ods|numbers)$/i.test(path)) throw badSet(`${path} is a workbook. Save its sheet as CSV.`);
  if (!/\.(?:jsonl|ndjson)$/i.test(path)) return readCsv(path, encoding);
  // Inside a string, these quotes would be escaped.
  const holdsCases = /"supported"\s*:/.test(await readText(path, encoding));
  return holdsCases
    ? { cases: await readLines(path, Case, encoding) }
    : queriesIn(await readEntries(path, encoding));
}

export async function readSet(path: string, options: SetOptions = {}): Promise<QuestionSet> {
  const read = await (isFolder(path) ? readFolder : readSingleFile)(path, options);
  const name = basename(resolve(path), isFolder(path) ? '' : extname(path));
  const set = { name, queries: [], cases: [], notes: [], ...read };
  if (set.queries.length + set.cases.length === 0) throw badSet(`${path} holds no questions. Add some.`);
  return set;
}

/** Adds the corpus.jsonl or the corpus folder that lies with a set's questions. */
export async function loadCorpus(
  client: Client,
  path: string,
  collection: string,
  { encoding }: SetOptions,
): Promise<AddReport> {
  const folder = isFolder(path) ? path : dirname(path);
  const corpus = ['corpus.jsonl', 'corpus'].map((name) => join(folder, name)).find((one) => existsSync(one));
  if (!corpus)
    throw badSet(
      `${folder} holds no corpus.jsonl or corpus folder. Add the documents with "shirabe add", and leave --load out.`,
    );
  const add = async (from: string) => addInputs(client, collection, [await findInput(from)], { encoding });
  if (!isBeir(folder)) return add(corpus);

  const scratch = await mkdtemp(join(tmpdir(), 'shirabe-eval-'));
  try {
    const converted = join(scratch, 'corpus.jsonl');
    await convertCorpus(corpus, converted, encoding);
    return await add(converted);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
