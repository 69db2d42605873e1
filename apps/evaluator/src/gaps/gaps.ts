import { ShirabeError, type Gap, type Gaps, type GapsQuery, type ConfigFile } from '@shirabe/contracts';
import { findCollection, readCursor, toPage } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { Reach } from '../feedback/sources.ts';
import { missesSince } from './misses.ts';
import { inViewOf, masked, type Shown } from './privacy.ts';
import { staleAnswers } from './stale.ts';
import { byTopic, topicName } from './topics.ts';

const DAY_MS = 86_400_000;
const WORDINGS = 5;

function offsetOf(cursor: string | undefined): number {
  const offset = readCursor(cursor) ?? '0';
  if (/^\d{1,6}$/.test(offset)) return Number(offset);
  throw new ShirabeError('invalid_request', 'cursor: must be the next_cursor of an earlier page');
}

function tally(misses: Shown[]): Omit<Gap, 'topic' | 'questions'> {
  return {
    collection: misses[0]?.route[0] ?? null,
    count: misses.length,
    askers: new Set(misses.map(({ asker }) => asker.subject)).size,
    abstained: misses.filter(({ abstained }) => abstained).length,
    down_rated: misses.filter(({ downRated }) => downRated).length,
    last_asked_at: misses.reduce((last, { created_at }) => (created_at > last ? created_at : last), ''),
  };
}

function wordings(misses: Shown[]): Gap['questions'] {
  const open = misses.filter((miss) => !miss.masked);
  return [...Map.groupBy(open, ({ question }) => question)]
    .map(([question, same]) => ({
      question,
      count: same.length,
      correction: same.find(({ correction }) => correction)?.correction ?? null,
    }))
    .sort((a, b) => b.count - a.count)
    .slice(0, WORDINGS);
}

/** Made afresh from runs and feedback, so that nothing outlives a thread or a document, or a caller's right to it. */
export async function listGaps(
  reach: Reach,
  { min_askers }: ConfigFile['gaps'],
  { collection, days, cursor, limit }: GapsQuery,
  call: Call,
): Promise<Gaps> {
  const { caller, signal } = call;
  const start = offsetOf(cursor);
  const end = start + limit;
  if (collection !== undefined) await findCollection(reach.db, caller, collection);

  const since = new Date(Date.now() - days * DAY_MS).toISOString();
  const { misses, truncated } = await missesSince(reach, since, call);
  const topics: Shown[][] = [];
  let withheld = 0;
  for (const [name, own] of Map.groupBy(await inViewOf(reach.db, caller, misses), ({ route }) => route[0])) {
    if (collection !== undefined && name !== collection) continue;
    const shown = await masked(caller, own, min_askers, signal);
    withheld += own.length - shown.length;
    for (const topic of await byTopic(shown, signal)) topics.push(topic);
  }
  const ranked = topics
    .map((topic) => ({ topic, counts: tally(topic) }))
    .sort(
      ({ counts: a }, { counts: b }) =>
        b.count - a.count || b.askers - a.askers || b.last_asked_at.localeCompare(a.last_asked_at),
    );
  const stale = await staleAnswers(reach, { collection }, end + 1, call);
  const longer: unknown[] = ranked.length > stale.length ? ranked : stale;
  return {
    items: ranked
      .slice(start, end)
      .map(({ topic, counts }) => ({ topic: topicName(topic), ...counts, questions: wordings(topic) })),
    stale: stale.slice(start, end),
    next_cursor: toPage(longer.slice(start), limit, () => String(end)).next_cursor,
    withheld,
    truncated,
  };
}
