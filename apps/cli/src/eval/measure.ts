import { randomUUID } from 'node:crypto';
import { GradeReply, hasCode, limits, Run, SearchReply, ShirabeError } from '@shirabe/contracts';
import pRetry from 'p-retry';
import type { z } from 'zod';
import { path, type Client } from '../client/client.ts';
import type { DocumentName, Expectation } from './expected.ts';
import type { Report, Row } from './report.ts';
import { hasWords, holdsText, isShort, ndcgAt, recallAt } from './scoring/index.ts';
import type { Case } from './sets/items.ts';

export type Measured = Pick<Row, 'output' | 'scores' | 'degraded'>;

type TimedRun = Run & { ms: number };

export interface Session extends Omit<Report['options'], 'concurrency'> {
  client: Client;
  keepsThreads: boolean;
  /** The threads that could not be deleted. */
  leftBehind: string[];
}

const CLEAN_UP_MS = 60_000;
const CLEAN_UP_WHEN_INTERRUPTED_MS = 3000;

/** The client gives a 503 a few seconds. A queue of slow answers takes longer to clear, and does clear. */
function timed<Reply>(client: Client, reply: z.ZodType<Reply>, route: string, body: object) {
  const attempt = async () => {
    const started = performance.now();
    return {
      ...(await client.json(reply, 'POST', route, body)),
      ms: Math.round(performance.now() - started),
    };
  };
  return pRetry(attempt, { signal: client.signal, shouldRetry: ({ error }) => hasCode(error, 'overloaded') });
}

function keyOf({ collection, document_id }: DocumentName): string {
  return `${collection}/${document_id}`;
}

async function search(session: Session, query: string, { documents }: Expectation): Promise<Measured> {
  const collections = session.collection ? [session.collection] : session.collections;
  const request = { query, collections, k: limits.hits };
  const { hits, degraded, ms } = await timed(session.client, SearchReply, '/v1/search', request);
  const top = [...new Map(hits.map((hit) => [keyOf(hit), hit.document_id]))].slice(0, 10);
  const ranked = top.map(([key]) => key);
  const relevant = new Map(documents.map((document) => [keyOf(document), document.grade]));
  return {
    output: {
      documents: top.map(([, id]) => id),
      rank: ranked.findIndex((key) => relevant.has(key)) + 1 || undefined,
    },
    scores: {
      ndcg_at_10: ndcgAt(10, ranked, relevant),
      recall_at_10: recallAt(10, ranked, relevant),
      all_in_top_5: relevant.size <= 5 ? Number(recallAt(5, ranked, relevant) === 1) : undefined,
      search_ms: ms,
    },
    degraded,
  };
}

async function deleteThread({ client, leftBehind }: Session, id: string, isMade: boolean): Promise<void> {
  const signal = AbortSignal.timeout(client.signal.aborted ? CLEAN_UP_WHEN_INTERRUPTED_MS : CLEAN_UP_MS);
  await client.send('DELETE', path`/v1/threads/${id}`, undefined, { signal }).catch((error: unknown) => {
    if (isMade || !hasCode(error, 'not_found')) leftBehind.push(id);
  });
}

/** On a thread of its own, which is then deleted: hundreds of them would bury the user's own. */
async function ask(session: Session, { query }: Expectation): Promise<TimedRun> {
  const { question, history = [] } = query;
  const request = { question, history, collections: session.collections, thread_id: `eval-${randomUUID()}` };
  let run: TimedRun | undefined;
  try {
    run = await timed(session.client, Run, '/v1/ask', request);
    // Nobody is there to approve a web search, and a run that waits has neither answered nor abstained.
    while (run.pending) {
      const rejection = { pending_id: run.pending.id, decision: 'reject' };
      const ended: TimedRun = await timed(
        session.client,
        Run,
        path`/v1/runs/${run.run_id}/resume`,
        rejection,
      );
      run = { ...ended, ms: run.ms + ended.ms };
    }
    if (run.status === 'failed' || run.status === 'cancelled')
      throw new ShirabeError(run.error ?? 'cancelled', 'The run was cancelled.');
    return run;
  } finally {
    if (!session.keepsThreads) await deleteThread(session, request.thread_id, run !== undefined);
  }
}

function scoreAnswer(run: Run, { query, documents }: Expectation, session: Session): Row['scores'] {
  if (!query.answerable) return { abstained: Number(run.status === 'abstained') };
  const holders = documents.map(({ collection }) => collection);
  const right = holders.length > 0 ? holders : [query.collection ?? session.collection ?? []].flat();
  const expected = new Set(documents.map(keyOf));
  const isAnswered = run.status === 'answered';
  const isCheckable = query.answer_in_text && query.answers.some(hasWords);
  // An abstention has words too, and one of them may be the expected "no".
  const holds = isAnswered && holdsText(run.answer, query.answers);
  const where = (applies: boolean, isMet: boolean) => (applies ? Number(isMet) : undefined);
  return {
    routed_first: where(right.length > 0, right.includes(run.route.collections[0] ?? '')),
    collections_searched: run.route.collections.length,
    answered: Number(isAnswered),
    cites_expected: where(
      expected.size > 0,
      run.citations.some((cited) => expected.has(keyOf(cited))),
    ),
    holds_answer: where(isCheckable, holds),
    holds_answer_short: where(isCheckable, holds && isShort(run.answer)),
  };
}

export async function measureQuestion(session: Session, expectation: Expectation): Promise<Measured> {
  const { query, documents } = expectation;
  if (session.search_only) return search(session, query.question, expectation);

  const run = await ask(session, expectation);
  // Search takes no history, so a follow-up is ranked as the run made it stand alone.
  const standalone = (query.history?.length ? run.queries[0] : undefined) ?? query.question;
  const found =
    documents.length > 0
      ? await search(session, standalone.slice(0, limits.questionCharacters), expectation)
      : undefined;
  return {
    output: {
      ...found?.output,
      status: run.status,
      answer: run.answer,
      citations: run.citations.map(({ collection, document_id, quote }) => ({
        collection,
        document_id,
        quote,
      })),
      collections: run.route.collections,
      trace_id: run.trace_id,
      thread_id: session.keepsThreads ? run.thread_id : undefined,
    },
    scores: { ...found?.scores, ...scoreAnswer(run, expectation, session), ...run.usage, ask_ms: run.ms },
    degraded: [...run.degraded, ...(found?.degraded ?? [])].filter(({ code }) => code !== 'partly_answered'),
  };
}

export async function measureCase(
  client: Client,
  { id: _id, supported, ...request }: Case,
): Promise<Measured> {
  const grade = await timed(client, GradeReply, '/v1/grade', request);
  const isRight = grade.supported === supported;
  return {
    output: {
      supported: grade.supported,
      objections: grade.sentences.flatMap(({ objection }) => objection ?? []),
    },
    scores: {
      [supported ? 'supported_passed' : 'unsupported_refused']: Number(isRight),
      grader_error_rate: Number(!isRight),
      grade_ms: grade.ms,
    },
    degraded: grade.degraded,
  };
}
