import { Gaps, type Gap, type StaleAnswer } from '@shirabe/contracts';
import { withClient } from '../client/client.ts';
import { count, indented, oneLine, print, printJson, styled } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

interface Options {
  collection?: string;
  days?: string;
  limit?: string;
  json?: boolean;
}

function detail(text: string): void {
  print(indented('       ', oneLine(text, 300)));
}

function showGap(gap: Gap): void {
  const { topic, collection, askers, abstained, down_rated, last_asked_at, questions } = gap;
  print(`${String(gap.count).padStart(4)}×  ${styled('bold', oneLine(topic, 100))}`);
  const facts = [
    collection,
    count(askers, 'caller'),
    abstained > 0 && `${abstained} unanswered`,
    down_rated > 0 && `${down_rated} rated down`,
    `last on ${last_asked_at.slice(0, 10)}`,
  ];
  detail(facts.filter(Boolean).join(' · '));
  for (const { question, correction } of questions) {
    detail(`- ${question}`);
    if (correction) detail(`Correction: ${correction}`);
  }
}

function showStale({ question, documents }: StaleAnswer): void {
  print(`  ${oneLine(question, 200)}`);
  for (const { collection, document_id, cited_version, version } of documents)
    detail(`${collection}/${document_id} was at version ${cited_version}, and is at ${version}`);
}

function show({ items, stale, next_cursor, withheld, truncated }: Gaps): void {
  if (items.length === 0) print('There are no gaps to show.');
  items.forEach(showGap);
  if (stale.length > 0) print(`\n${styled('bold', 'Well-rated answers whose sources have changed')}`);
  stale.forEach(showStale);
  const notes = [
    next_cursor !== null && 'There are more: raise --limit, or name a --collection.',
    withheld > 0 && `Left out as private: ${count(withheld, 'question')} that too few callers asked.`,
    truncated && 'Only the newest questions were grouped.',
  ].filter(Boolean);
  if (notes.length > 0) print(`\n${notes.join('\n')}`);
}

export const gaps: Register = (program, { settings, signal }) => {
  program
    .command('gaps')
    .description('list what was asked and not answered well, most asked first')
    .option('--collection <name>', 'only what was looked for there')
    .option('--days <n>', 'how far back to look (90)')
    .option('--limit <n>', 'how many topics to list (50)')
    .option(...JSON_OPTION)
    .action(({ json, ...query }: Options) =>
      withClient(settings(), signal, async (client) => {
        client.needsModel = false;
        const route = `/v1/gaps?${new URLSearchParams(query).toString()}`;
        (json ? printJson : show)(await client.json(Gaps, 'GET', route));
      }),
    );
};
