import { AuditEntry, AuditKind, limits, pageOf } from '@shirabe/contracts';
import { Option } from 'commander';
import { withClient, type Client } from '../client/client.ts';
import { oneLine, print, printJson } from '../output/terminal.ts';
import { JSON_OPTION, wholeNumber, type Register } from './command.ts';

interface AuditOptions extends Partial<Record<'kind' | 'subject' | 'since', string>> {
  limit: number;
}

async function fetchEntries(client: Client, { limit, ...filters }: AuditOptions) {
  const items: AuditEntry[] = [];
  let cursor: string | null = '';
  while (cursor !== null && items.length < limit) {
    const size = String(Math.min(limit - items.length, limits.pageSize));
    const query: string = new URLSearchParams({ ...filters, cursor, limit: size }).toString();
    const page = await client.json(pageOf(AuditEntry), 'GET', `/v1/audit?${query}`);
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return { items, next_cursor: cursor };
}

function describe({
  created_at,
  subject,
  address,
  action,
  status,
  code,
  details,
  count,
}: AuditEntry): string {
  const parts = [
    created_at,
    status,
    subject ?? `unknown${address ? ` at ${address}` : ''}`,
    action,
    code,
    count > 1 && `${count.toLocaleString('en')} times`,
    Object.keys(details).length > 0 && JSON.stringify(details),
  ];
  return parts.flatMap((part) => (part ? oneLine(String(part), 400) : [])).join('  ');
}

export const audit: Register = (program, { settings, signal }) => {
  program
    .command('audit')
    .description('list changes and refusals, newest first')
    .addOption(new Option('--kind <kind>', 'list only these').choices(AuditKind.options))
    .option('--subject <subject>', "list only this caller's")
    .option('--since <time>', 'an ISO 8601 date or time')
    .option('--limit <count>', 'how many to list', wholeNumber, 50)
    .option(...JSON_OPTION)
    .action(async ({ json, ...options }: AuditOptions & { json?: boolean }) => {
      const page = await withClient(settings(), signal, (client) => {
        client.needsModel = false;
        return fetchEntries(client, options);
      });
      if (json) printJson(page);
      else print(page.items.map(describe).join('\n') || 'No entries.');
    });
};
