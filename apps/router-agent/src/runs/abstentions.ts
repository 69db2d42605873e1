import { hasRole, type routerGapMessages } from '@shirabe/contracts';
import { readTimeCursor, timeKey, toPage } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import type { Router } from '../router.ts';
import { toOutcome, type Brief } from './store.ts';
import { withdrawnRuns } from './withdrawal.ts';

export function abstentionHandlers({ db, clients }: Router): Api<typeof routerGapMessages> {
  return {
    async abstentions({ since, cursor, limit }, call) {
      const before = readTimeCursor(cursor);
      const rows = await db
        .selectFrom('runs')
        .select(['id', 'created_at', 'brief', 'outcome'])
        .where('status', '=', 'abstained')
        .$if(!hasRole(call.caller, 'writer'), (query) => query.where('subject', '=', call.caller.subject))
        .where('created_at', '>=', since)
        .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(before.created_at, before.id)))
        .orderBy('created_at', 'desc')
        .orderBy('id', 'desc')
        .limit(limit + 1)
        .execute();
      const { items, next_cursor } = toPage(rows, limit, timeKey);
      const ids = items.map(({ id }) => id);
      const withdrawn = await withdrawnRuns(db, clients, ids, call);
      return {
        next_cursor,
        items: items
          .filter(({ id }) => !withdrawn.has(id))
          .map(({ id, created_at, brief, outcome }) => {
            const { caller, request } = JSON.parse(brief) as Brief;
            const { standalone, route } = toOutcome(outcome);
            const question = standalone ?? request.question;
            return { run_id: id, asker: caller, question, route: route.collections, created_at };
          }),
      };
    },
  };
}
