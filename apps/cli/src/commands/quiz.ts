import { readFile } from 'node:fs/promises';
import { Difficulty, messageOf, quizIn, QuizResult, ShirabeError, type Quiz } from '@shirabe/contracts';
import { Option } from 'commander';
import { path, withClient, type Client } from '../client/client.ts';
import { openLines } from '../client/prompt.ts';
import { reportEnd, seeThrough } from '../client/runs.ts';
import { hostAddress } from '../host/home.ts';
import { notes } from '../output/answer.ts';
import { LETTERS, showQuestion, showScore } from '../output/quiz.ts';
import { print, printJson, tell } from '../output/terminal.ts';
import { JSON_OPTION, wholeNumber, type Register } from './command.ts';

interface TakeOptions {
  notes?: string;
  encoding?: string;
  document?: string;
  topic?: string;
  run?: string;
  count?: number;
  difficulty?: Difficulty;
  json?: boolean;
}

const RESULTS = '/v1/quiz-results';

async function readNotes(file: string, encoding?: string): Promise<string> {
  const { decodeText } = await import('@shirabe/documents');
  const bytes = await readFile(file).catch((cause: unknown) => {
    throw new ShirabeError('invalid_request', `--notes takes a text file: ${messageOf(cause)}`, { cause });
  });
  return decodeText(bytes, encoding);
}

/** One line a question, typed or piped. An empty line skips it, and so does the end of the input. */
async function readAnswers({ questions }: Quiz, signal: AbortSignal): Promise<(number | null)[]> {
  const lines = openLines(signal);
  const typed = lines[Symbol.asyncIterator]();
  const answers: (number | null)[] = [];
  let isOpen = true;
  lines.once('close', () => (isOpen = false)).setPrompt('A-D, or Enter to skip: ');
  async function readChoice(): Promise<number | null> {
    for (;;) {
      if (isOpen) lines.prompt();
      const next = await typed.next();
      const letter = next.done ? '' : next.value.normalize('NFKC').trim().toUpperCase();
      if (letter === '') return null;
      if (/^[A-D]$/.test(letter)) return LETTERS.indexOf(letter);
      tell('Answer with one letter, from A to D.');
    }
  }
  for (const [at, question] of questions.entries()) {
    process.stderr.write(`\n${showQuestion(question, at, questions.length)}\n`);
    answers.push(await readChoice());
  }
  lines.close();
  signal.throwIfAborted();
  return answers;
}

async function take(client: Client, runId: string): Promise<QuizResult | undefined> {
  const run = await seeThrough(client, runId);
  reportEnd(run);
  if (run.status === 'abstained') throw new ShirabeError('invalid_request', run.answer);
  if (run.pending || run.status === 'failed' || run.status === 'cancelled') return undefined;
  const made = quizIn(run);
  if (!made)
    throw new ShirabeError('invalid_request', `Run ${runId} holds no quiz. Leave out --run to make one.`);
  for (const note of notes(run.degraded)) process.stderr.write(`${note}\n`);
  const answers = await readAnswers(made, client.signal);
  return client.json(QuizResult, 'POST', RESULTS, { run_id: run.run_id, answers });
}

export const quiz: Register = (program, { settings, signal }) => {
  const call = <Result>(use: (client: Client) => Promise<Result>) => withClient(settings(), signal, use);
  /** Once the command's own host, if it had one, has gone. */
  const linkTo = ({ share_url }: Pick<QuizResult, 'share_url'>): string => {
    const { url, home, host, port } = settings();
    const gateway = url?.replace(/\/+$/, '') ?? hostAddress(home) ?? `http://${host}:${port}`;
    return share_url === null ? 'no link' : gateway + share_url;
  };
  const command = program.command('quiz').description('take a quiz, and share or revoke its result');

  command
    .command('take', { isDefault: true })
    .description('make a quiz from notes, a document or a topic, and answer it')
    .option('--notes <file>', 'a text file')
    .option('--encoding <name>', "the notes' encoding, if not UTF-8")
    .option('--document <collection/id>', 'a document that has been added')
    .option('--topic <text>', 'what to look up in the collections')
    .option('--count <number>', 'how many questions (default: 5)', wholeNumber)
    .addOption(new Option('--difficulty <level>').choices(Difficulty.options))
    .addOption(
      new Option('--run <id>', 'take the quiz that this run made').conflicts([
        'notes',
        'document',
        'topic',
        'count',
        'difficulty',
      ]),
    )
    .option(...JSON_OPTION)
    .action(async ({ json, run, notes: file, encoding, ...rest }: TakeOptions) => {
      const input = { ...rest, notes: file && (await readNotes(file, encoding)) };
      const result = await call(async (client) =>
        take(client, run ?? (await client.begin('/v1/agents/quiz/runs', { input })).run_id),
      );
      if (!result) return;
      if (json) printJson(result);
      else print(`\n${showScore(result)}\n\nAnyone with this link sees the result: ${linkTo(result)}`);
    });

  command
    .command('results')
    .description('list your results, newest first')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => {
      const items = await call((client) => client.all(QuizResult.omit({ questions: true }), RESULTS));
      const rows = items.map(
        (one) => `${one.id}  ${one.created_at.slice(0, 10)}  ${one.score}/${one.total}  ${linkTo(one)}`,
      );
      if (json) printJson({ items, next_cursor: null });
      else print(rows.join('\n') || 'No results yet.');
    });

  command
    .command('share')
    .description("print a result's link, making one if it has none")
    .argument('<id>')
    .option(...JSON_OPTION)
    .action(async (id: string, { json }: { json?: boolean }) => {
      const result = await call((client) => client.json(QuizResult, 'POST', RESULTS + path`/${id}/share`));
      if (json) printJson(result);
      else print(linkTo(result));
    });

  for (const [name, description, suffix] of [
    ['revoke', "revoke a result's link", '/share'],
    ['delete', 'delete a result', ''],
  ] as const) {
    command
      .command(name)
      .description(description)
      .argument('<id>')
      .action(async (id: string) => {
        await call((client) => client.send('DELETE', RESULTS + path`/${id}` + suffix));
      });
  }
};
