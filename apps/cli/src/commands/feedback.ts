import { open } from 'node:fs/promises';
import { Feedback, Rating, ShirabeError, type NewFeedback } from '@shirabe/contracts';
import { Argument, InvalidArgumentError } from 'commander';
import { uniqBy } from 'es-toolkit';
import { withClient } from '../client/client.ts';
import { asQuery } from '../eval/sets/feedback.ts';
import { count, indented, oneLine, print, printJson, styled } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

type Named = NonNullable<NewFeedback['documents']>;

interface Options {
  correction?: string;
  document?: Named;
  share?: boolean;
  export?: string;
  json?: boolean;
}

/** A collection's name holds no slash, and a document's id may. */
function named(value: string, earlier: Named = []): Named {
  const [, collection, document_id] = /^([^/]+)\/(.+)$/.exec(value) ?? [];
  if (!collection || !document_id) throw new InvalidArgumentError('Give it as COLLECTION/ID.');
  return [...earlier, { collection, document_id }];
}

function show({ rating, question, run_id, subject, created_at, correction, documents }: Feedback): void {
  const detail = (text: string) => print(indented('      ', oneLine(text, 300)));
  print(`${styled('bold', rating.padEnd(4))}  ${oneLine(question, 200)}`);
  detail(`${run_id} · ${subject} · ${created_at}`);
  if (correction) detail(`Correction: ${correction}`);
  for (const { collection, document_id } of documents) detail(`Answered by: ${collection}/${document_id}`);
}

async function exportSet(items: Feedback[], file: string, json?: boolean): Promise<void> {
  // The newest rating of a question stands.
  const lines = uniqBy(items.flatMap(asQuery), ({ question }) => question);
  if (lines.length === 0)
    throw new ShirabeError(
      'not_found',
      'No feedback says what was right, so nothing was written. Rate an answer up, or give a correction or a document.',
    );
  const handle = await open(file, 'w', 0o600);
  try {
    // A file that was there already would keep its mode.
    await handle.chmod(0o600);
    await handle.writeFile(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  } finally {
    await handle.close();
  }
  if (json) printJson({ file, questions: lines.length, ratings: items.length });
  else print(`Wrote ${count(lines.length, 'question')} from ${count(items.length, 'rating')} to ${file}.`);
}

export const feedback: Register = (program, { settings, signal }) => {
  program
    .command('feedback')
    .description('rate a run; with no arguments, list the feedback given')
    .argument('[run-id]')
    .addArgument(new Argument('[rating]').choices(Rating.options))
    .option('--correction <text>', 'what the answer should have been')
    .option('--document <collection/id>', 'a document that does answer; may be repeated', named)
    .option('--share', "let this run's words into other callers' prompts, as an example")
    .option('--export <file.jsonl>', 'write the feedback as a set of questions for "shirabe eval"')
    .option(...JSON_OPTION)
    .action(
      (
        run_id: string | undefined,
        rating: Rating | undefined,
        { correction, document, share, export: file, json }: Options,
      ) =>
        withClient(settings(), signal, async (client) => {
          client.needsModel = false;
          if (file !== undefined && (run_id !== undefined || !/\.(?:jsonl|ndjson)$/i.test(file)))
            throw new ShirabeError(
              'invalid_request',
              'Give --export no run, and a name that ends in .jsonl.',
            );
          if (rating) {
            const body = { run_id, rating, correction, documents: document, share };
            (json ? printJson : show)(await client.json(Feedback, 'POST', '/v1/feedback', body));
            return;
          }
          if ((run_id ?? correction ?? document ?? share) !== undefined)
            throw new ShirabeError(
              'invalid_request',
              'Give a run and its rating: shirabe feedback RUN_ID up, or down.',
            );
          const items = await client.all(Feedback, '/v1/feedback');
          if (file !== undefined) await exportSet(items, file, json);
          else if (json) printJson({ items, next_cursor: null });
          else if (items.length === 0) print('There is no feedback yet.');
          else items.forEach(show);
        }),
    );
};
