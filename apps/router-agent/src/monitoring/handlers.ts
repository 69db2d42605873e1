import { requireRole, ROUTER_ADDRESS, type routerMessages } from '@shirabe/contracts';
import { backlogOf } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import { chatHealth } from '@shirabe/models';
import type { Router } from '../router.ts';
import { runStatistics } from './statistics.ts';

export function monitoringHandlers({
  db,
  chat,
}: Router): Pick<Api<typeof routerMessages>, 'health' | 'statistics'> {
  return {
    async health(_, { caller }) {
      requireRole(caller, 'admin');
      return { parts: [chatHealth(chat)], jobs: await backlogOf(db, ROUTER_ADDRESS) };
    },
    statistics(query, { caller, signal }) {
      requireRole(caller, 'admin');
      return runStatistics(db, query, signal);
    },
  };
}
