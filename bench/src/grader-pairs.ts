// Grades bench/data/minimal-pairs.txt, and prints how many of each kind of claim get the right verdict.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CrossEncoderSettings, defaultTuning, EmbeddingSettings } from '@shirabe/contracts';
import { createGrader } from '@shirabe/evaluator/grading';
import { languageOf } from '@shirabe/language';
import { createEmbedder, createEntailer } from '@shirabe/models';
import { halfOf } from './sets.ts';

const KINDS = new Map(
  Object.entries({ '+': 'paraphrase', 1: 'number', '@': 'name', '!': 'negation', '?': 'invention' }),
);

const { values } = parseArgs({
  options: {
    entailment: { type: 'string' },
    embedding: { type: 'string' },
    half: { type: 'string', default: 'held out' },
    errors: { type: 'boolean' },
  },
});
const folder = (path?: string): { model: string } => ({ model: path ? resolve(path) : 'none' });
const entailer = createEntailer(CrossEncoderSettings.parse(folder(values.entailment)), { cache: '' });
const embedder = createEmbedder(EmbeddingSettings.parse(folder(values.embedding)), { cache: '' });
for (const state of [await entailer.settled(), await embedder.settled()]) {
  if (state.status === 'unavailable') throw new Error(state.reason);
}
const grader = createGrader(undefined, { entailer, embedder });

const [, ...groups] = (await readFile(new URL('../data/minimal-pairs.txt', import.meta.url), 'utf8'))
  .trim()
  .split('\n\n');
const results = [];
for (const group of groups) {
  const [first = '', ...lines] = group.split('\n');
  const source = first.slice(2);
  if (values.half !== 'all' && halfOf(source) !== values.half) continue;
  for (const line of lines) {
    const [kind = '', answer] = [KINDS.get(line.charAt(0)), line.slice(2)];
    const grade = await grader.grade(
      { answer, sources: [source] },
      defaultTuning,
      new AbortController().signal,
    );
    const isRight = grade.supported === (kind === 'paraphrase');
    if (!isRight && values.errors) console.log(line, grade.score, grade.sentences[0]?.objection ?? '');
    const languages = languageOf(answer) === languageOf(source) ? languageOf(source) : 'across';
    results.push({ languages, kind, isRight });
  }
}
await Promise.all([grader.close(), entailer.close(), embedder.close()]);

const rows = [...Map.groupBy(results, ({ languages }) => languages)].map(([languages, own]) => {
  const cells = [...Map.groupBy(own, ({ kind }) => kind)].map(([kind, some]) => [
    kind,
    `${some.filter(({ isRight }) => isRight).length}/${some.length}`,
  ]);
  return [languages, Object.fromEntries(cells) as object];
});
console.table(Object.fromEntries(rows));
