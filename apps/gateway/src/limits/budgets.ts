import { ShirabeError, type QuotaSettings } from '@shirabe/contracts';
import { quotaOf, tokensToday, type Database } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';

type Send = (input: never, call: Call) => Promise<unknown>;

async function requireBudget(db: Database, quotas: QuotaSettings, subject: string): Promise<void> {
  const budget = quotaOf(quotas, subject).tokens_per_day;
  if (budget === null || (await tokensToday(db, subject)) < budget) return;
  throw new ShirabeError(
    'budget_exceeded',
    `You have used your ${budget.toLocaleString('en')} chat tokens for today. Search still works. Try again after 00:00 UTC, or ask an admin to raise quotas.tokens_per_day.`,
  );
}

/**
 * A service's API, in which the messages that may call the chat model are refused once the caller's budget is spent.
 * Every protocol sends these same messages, so none has a check of its own to forget.
 */
export function withinBudget<Name extends string, Service extends Record<Name, Send>>(
  db: Database,
  quotas: QuotaSettings,
  service: Service,
  spending: readonly Name[],
): Service {
  const checked = spending.map((name): [Name, Send] => [
    name,
    async (input, call) => {
      await requireBudget(db, quotas, call.caller.subject);
      return service[name](input, call);
    },
  ]);
  return { ...service, ...Object.fromEntries(checked) };
}
