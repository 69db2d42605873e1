import { setImmediate } from 'node:timers/promises';
import { hasRole, limits, type Abstention, type Caller } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { ratedPages } from '../feedback/rated.ts';
import type { Reach } from '../feedback/sources.ts';

/** Of each kind, so that one request's time and memory are bounded. */
export const MOST_QUESTIONS = 20_000;
/** People put the point first and their logs after. */
const QUESTION_CHARACTERS = 500;

/** A run that abstained, was rated down, or both. */
export interface Miss extends Abstention {
  abstained: boolean;
  downRated: boolean;
  correction: string | null;
}

/** A copy, as a slice would keep the whole text in memory. */
export function clipped(text: string): string {
  return text.length <= QUESTION_CHARACTERS
    ? text
    : structuredClone(`${text.slice(0, QUESTION_CHARACTERS - 1).toWellFormed()}…`);
}

/** Newest first. Those that rest on a document which the caller may not read are left out. */
export async function missesSince(
  reach: Reach,
  since: string,
  call: Call,
): Promise<{ misses: Miss[]; truncated: boolean }> {
  const byRun = new Map<string, Miss>();
  let cursor: string | undefined;
  let read = 0;
  do {
    const page = await reach.router.abstentions({ since, cursor, limit: limits.pageSize }, call);
    for (const one of page.items) {
      const question = clipped(one.question);
      byRun.set(one.run_id, { ...one, question, abstained: true, downRated: false, correction: null });
    }
    cursor = page.next_cursor ?? undefined;
    read += limits.pageSize;
    await setImmediate(undefined, { signal: call.signal });
  } while (cursor !== undefined && read < MOST_QUESTIONS);

  const subject = hasRole(call.caller, 'writer') ? undefined : call.caller.subject;
  let rated = 0;
  for await (const page of ratedPages(reach, { rating: 'down', since, subject }, call)) {
    for (const { row } of page) {
      const { run_id, subject, role, caller_groups, question, route, status, correction, created_at } = row;
      byRun.set(run_id, {
        run_id,
        asker: { subject, role, groups: JSON.parse(caller_groups) as Caller['groups'] },
        question: clipped(question),
        route: JSON.parse(route) as string[],
        created_at: byRun.get(run_id)?.created_at ?? created_at,
        abstained: status === 'abstained',
        downRated: true,
        correction: correction && clipped(correction),
      });
    }
    rated += page.length;
    if (rated >= MOST_QUESTIONS) break;
  }
  return {
    misses: [...byRun.values()].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at)),
    truncated: cursor !== undefined || rated >= MOST_QUESTIONS,
  };
}
