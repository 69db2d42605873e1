import { languageNames, languageOf, plainText, readMarkers, sentences, withMarkers } from '@shirabe/language';
import { promptTokens, signature, write } from '@shirabe/models';
import { z } from 'zod';
import { clipQuestion, type Model } from './model.ts';

const NO_ANSWER = 'NO_ANSWER';

const writer = signature({
  name: 'writer',
  description: 'Answers a question from numbered passages, citing them.',
  instructions:
    'Answer the question using only the numbered passages, in the given language. Be brief: a few plain sentences, ' +
    'with no heading or preamble. Stay close to the wording of the passages, and copy numbers and names exactly. ' +
    'End every sentence with the number of the passage that it comes from, like [1]. ' +
    `If the passages do not answer the question, reply ${NO_ANSWER} and nothing else. ` +
    'If some sentences were already sent, continue after them without repeating them. ' +
    'If there are objections, correct or leave out the sentences that they name.',
  input: z.object({
    passages: z.array(z.string()),
    already_sent: z.array(z.string()).optional(),
    objections: z.array(z.string()).optional(),
    question: z.string(),
    language: z.string(),
  }),
  output: z.string(),
  examples: [
    {
      input: {
        passages: [
          '[1] Kiln log: The kiln is cleaned on Fridays.',
          '[2] Glazes: Celadon is fired at 1,260 °C. It turns pale green.',
        ],
        question: 'How hot is celadon fired?',
        language: 'English',
      },
      output: 'Celadon is fired at 1,260 °C [2].',
    },
  ],
});

export interface Brief {
  question: string;
  passages: ({ text: string; context: string } | undefined)[];
  sent: string[];
  objections: string[];
}

export interface WrittenSentence {
  text: string;
  gap: string;
  /** Places in the brief's passages. The model may have made them up. */
  cites: number[];
}

const MOST_OBJECTIONS = 4;

function toInput(
  model: Model,
  { question, passages, sent, objections }: Brief,
): z.infer<typeof writer.input> {
  return {
    // A passage's own reference marks would read as the numbers of other passages.
    passages: passages.flatMap((passage, at) =>
      passage ? [`[${at + 1}] ${withMarkers(`${passage.context}: ${plainText(passage.text)}`, [])}`] : [],
    ),
    ...(sent.length > 0 && { already_sent: sent }),
    ...(objections.length > 0 && {
      objections: objections.slice(0, MOST_OBJECTIONS).map((one) => one.slice(0, 400)),
    }),
    question: clipQuestion(model, question),
    language: languageNames[languageOf(question)],
  };
}

/** How many of the passages fit the token budget. The best one always goes in. */
export function fitPassages(model: Model, brief: Brief): number {
  const tokens = (count: number) =>
    promptTokens(
      writer,
      toInput(model, { ...brief, passages: brief.passages.slice(0, count) }),
      model.call.prompts,
      model.call.learned,
    );
  let count = brief.passages.length;
  while (count > 1 && tokens(count) > model.chat.maxInputTokens) count--;
  return count;
}

/** The grader reads plain text, so a link, an image or a comment would go out unchecked. */
export function withoutMarkup(text: string): string {
  const plain = plainText(text).trim();
  return plain.length < text.length ? withoutMarkup(plain) : plain;
}

function gapOf(space: string): string {
  if (!space.includes('\n')) return space === '' ? '' : ' ';
  return /\n\s*\n/.test(space) ? '\n\n' : '\n';
}

/** Yields each sentence as soon as it is whole. `discard` means that all so far was the model's reasoning. */
export async function* writeAnswer(
  model: Model,
  brief: Brief,
): AsyncGenerator<WrittenSentence | 'discard' | 'no_answer'> {
  let unread = '';
  function* take(keepLast: boolean): Generator<WrittenSentence | 'no_answer'> {
    let from = 0;
    for (const { start, end } of sentences(unread).slice(0, keepLast ? -1 : undefined)) {
      const { text: marked, numbers } = readMarkers(unread.slice(start, end));
      const text = withoutMarkup(marked);
      if (text.replace(/\W/g, '') === NO_ANSWER) yield 'no_answer';
      else if (text)
        yield { text, gap: gapOf(unread.slice(from, start)), cites: numbers.map((number) => number - 1) };
      from = end;
    }
    unread = unread.slice(from);
  }

  for await (const piece of write(model.chat, writer, toInput(model, brief), model.call)) {
    unread = 'discard' in piece ? '' : unread + piece.text;
    yield* 'discard' in piece ? ['discard' as const] : take(true);
  }
  yield* take(false);
}
