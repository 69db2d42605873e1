import { parseArgs } from 'node:util';
import { readQuestions, type Question } from '../speed/questions.ts';
import type { PeerOptions } from './peers.ts';

/** The arguments that both comparisons take. `--limit` is for a trial run. */
export async function readCommand(
  script: string,
): Promise<Omit<PeerOptions, 'chatUrl'> & { questions: Question[]; limit: number }> {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { chroma: text, python: text, limit: text },
  });
  const [home, ...sets] = positionals;
  const { chroma, python, limit } = values;
  if (!home || sets.length === 0 || !chroma || !python) {
    console.error(
      `Usage: node bench/src/${script} DATA_FOLDER SET_FOLDER[=COLLECTION]... --chroma FOLDER --python PATH [--limit N]`,
    );
    process.exit(2);
  }
  const questions = await readQuestions(sets);
  const collections = [...new Set(questions.map(({ collection }) => collection))];
  return { home, chroma, python, questions, collections, limit: Number(limit ?? Infinity) };
}
