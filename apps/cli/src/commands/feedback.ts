import { Feedback, Rating, ShirabeError, type NewFeedback } from '@shirabe/contracts';
import { Argument, InvalidArgumentError } from 'commander';
import { withClient } from '../client/client.ts';
import { indented, oneLine, print, printJson, styled } from '../output/terminal.ts';
import { JSON_OPTION, type Register } from './command.ts';

type Named = NonNullable<NewFeedback['documents']>;

interface Options {
  correction?: string;
  document?: Named;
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

export const feedback: Register = (program, { settings, signal }) => {
  program
    .command('feedback')
    .description('rate a run; with no arguments, list the feedback given')
    .argument('[run-id]')
    .addArgument(new Argument('[rating]').choices(Rating.options))
    .option('--correction <text>', 'what the answer should have been')
    .option('--document <collection/id>', 'a document that does answer; may be repeated', named)
    .option(...JSON_OPTION)
    .action(
      (run_id: string | undefined, rating: Rating | undefined, { correction, document, json }: Options) =>
        withClient(settings(), signal, async (client) => {
          client.needsModel = false;
          if (rating) {
            const body = { run_id, rating, correction, documents: document };
            (json ? printJson : show)(await client.json(Feedback, 'POST', '/v1/feedback', body));
            return;
          }
          if ((run_id ?? correction ?? document) !== undefined)
            throw new ShirabeError(
              'invalid_request',
              'Give a run and its rating: shirabe feedback RUN_ID up, or down.',
            );
          const items = await client.all(Feedback, '/v1/feedback');
          if (json) printJson({ items, next_cursor: null });
          else if (items.length === 0) print('There is no feedback yet.');
          else items.forEach(show);
        }),
    );
};
