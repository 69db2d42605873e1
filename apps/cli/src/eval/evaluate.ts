import { Collection, distinctDegradations, messageOf, ShirabeError } from '@shirabe/contracts';
import PQueue from 'p-queue';
import type { Client } from '../client/client.ts';
import { progressBar } from '../output/progress.ts';
import { count } from '../output/terminal.ts';
import { version } from '../package.ts';
import { expectationsOf, listDocuments, type Expectation } from './expected.ts';
import { measureCase, measureQuestion, type Measured, type Session } from './measure.ts';
import { summarise } from './metrics.ts';
import type { Report, Row } from './report.ts';
import { digest, type Case, type QuestionSet } from './sets/items.ts';

interface Task extends Pick<Row, 'id' | 'input' | 'expected'> {
  measure(): Promise<Measured>;
}

/** Past this, the fault is not in the questions, and each further one would wait as long to fail. */
const MOST_FAILURES_IN_A_ROW = 10;

function questionTask(session: Session, expectation: Expectation): Task {
  const { id, question, history, answers, answerable } = expectation.query;
  return {
    id,
    input: { question, history },
    expected: { documents: expectation.documents.map(({ document_id }) => document_id), answers, answerable },
    measure: () => measureQuestion(session, expectation),
  };
}

function caseTask(client: Client, one: Case): Task[] {
  const { id, question, answer, sources, supported } = one;
  if (supported === null) return [];
  return [
    {
      id,
      input: { question, answer, sources },
      expected: { supported },
      measure: () => measureCase(client, one),
    },
  ];
}

async function carryOut(tasks: Task[], concurrency: number, signal: AbortSignal): Promise<Row[]> {
  const bar = progressBar('Evaluating', 'done');
  const repeats = new Map<string, number>();
  let [done, failuresInARow] = [0, 0];
  const toRow = async ({ id, input, expected, ...task }: Task): Promise<Row> => {
    const asked = digest(input);
    const repeat = (repeats.get(asked) ?? 0) + 1;
    repeats.set(asked, repeat);
    const row = { id, key: `${asked}-${repeat}`, started_at: new Date().toISOString(), input, expected };
    try {
      signal.throwIfAborted();
      if (failuresInARow >= MOST_FAILURES_IN_A_ROW)
        throw new Error(`It was not tried, as ${MOST_FAILURES_IN_A_ROW} in a row had failed.`);
      const { output, scores, degraded } = await task.measure();
      failuresInARow = 0;
      return {
        ...row,
        output,
        scores: { ...scores, degraded: Number(degraded.length > 0) },
        degraded: distinctDegradations(degraded),
        error: null,
      };
    } catch (error) {
      failuresInARow++;
      return { ...row, output: {}, scores: {}, degraded: [], error: messageOf(error) };
    } finally {
      if (!signal.aborted) bar.update(++done, tasks.length);
    }
  };
  // No task throws, so even an interruption waits for those in flight to delete their threads.
  const rows = await new PQueue({ concurrency }).addAll(tasks.map((task) => () => toRow(task)));
  bar.stop();
  signal.throwIfAborted();
  return rows;
}

async function expectationsIn(session: Session, { queries }: QuestionSet): Promise<Expectation[]> {
  const { client, collection, collections = [] } = session;
  const all = (await client.all(Collection, '/v1/collections')).map(({ name }) => name);
  const named = [collection ?? [], collections, queries.flatMap((query) => query.collection ?? [])].flat();
  const unknown = named.find((name) => !all.includes(name));
  if (unknown !== undefined)
    throw new ShirabeError('not_found', `There is no collection "${unknown}". There are: ${all.join(', ')}.`);
  const holders = collection === undefined ? (session.collections ?? all) : [collection];
  const namesAny = queries.some(({ relevant }) => relevant.length > 0);
  return expectationsOf(queries, namesAny ? await listDocuments(client, holders) : []);
}

/** Runs a set through the services. A question whose documents aren't all there is reported, and not asked. */
export async function evaluateSet(
  client: Client,
  set: QuestionSet,
  options: Report['options'],
  keepsThreads = false,
): Promise<Report> {
  const created_at = new Date().toISOString();
  const session: Session = { ...options, client, keepsThreads, leftBehind: [] };
  const expectations = await expectationsIn(session, set);
  const askable = expectations.filter(({ missing }) => missing.length === 0);
  const tasks = [
    ...askable.map((expectation) => questionTask(session, expectation)),
    ...set.cases.flatMap((one) => caseTask(client, one)),
  ];
  const rows = await carryOut(tasks, options.concurrency, client.signal);

  const bare = set.queries.filter((one) => one.answerable && one.relevant.length + one.answers.length === 0);
  const unlabelled = set.cases.filter(({ supported }) => supported === null);
  const note = (some: unknown[], noun: string, text: string) =>
    some.length > 0 ? [`${count(some.length, noun)} ${text}`] : [];
  return {
    format: 1,
    set: set.name,
    created_at,
    version,
    options,
    metrics: summarise(rows),
    missing: expectations.flatMap(({ missing }) => missing),
    notes: [
      ...set.notes,
      ...note(
        bare,
        'question',
        'named no document or answer. Set "answerable" to false where an abstention is right.',
      ),
      ...note(unlabelled, 'case', 'had no label yet. Set "supported" to true or false.'),
      ...note(session.leftBehind, 'thread', 'could not be deleted. Their ids start with "eval-".'),
    ],
    rows,
  };
}
