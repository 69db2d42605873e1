import { ShirabeError, type QuizCitation } from '@shirabe/contracts';
import { sentences, type Span } from '@shirabe/language';
import type { Excerpt } from '../../agents/quiz/facts.ts';
import { cite } from '../../services/transcript.ts';
import type { QuizState } from '../../state/quiz-state.ts';
import type { NodeContext } from '../node.ts';

export interface Citable extends Excerpt {
  cite(span: Span, n: number): QuizCitation;
}

const STRETCH_CHARACTERS = 700;

function stretchesOf(notes: string): Span[] {
  const stretches: Span[] = [];
  for (const { start, end } of sentences(notes)) {
    const last = stretches.at(-1);
    if (last && end - last.start <= STRETCH_CHARACTERS) last.end = end;
    // A line with no stops, such as a pasted log, may be longer than a prompt.
    else stretches.push({ start, end: Math.min(end, start + STRETCH_CHARACTERS) });
  }
  return stretches;
}

function notesAsMaterial(notes: string): Citable[] {
  const modified_at = new Date().toISOString();
  return stretchesOf(notes).map(({ start: offset, end: limit }) => ({
    text: notes.slice(offset, limit),
    context: '',
    cite: ({ start, end }, n) => ({
      n,
      kind: 'notes',
      collection: '',
      document_id: '',
      version: 0,
      title: 'Notes',
      modified_at,
      url: null,
      quote: notes.slice(offset + start, offset + end),
      location: { start: offset + start, end: offset + end, heading: null, page: null },
    }),
  }));
}

/** What the quiz is made from. Passages are read again for the present caller, and noted as the run's sources. */
export async function materialOf(
  { input, passages }: Pick<QuizState, 'input' | 'passages'>,
  { library, transcript }: NodeContext,
): Promise<Citable[]> {
  if (input.notes !== undefined) return notesAsMaterial(input.notes);
  return (await library.passages(passages)).map((passage) => {
    if (!passage) {
      throw library.unreached().length > 0
        ? new ShirabeError('unavailable', 'I could not reach the documents. Ask for the quiz again.')
        : new ShirabeError('conflict', 'A document changed while the quiz was being made. Ask for it again.');
    }
    transcript.read([passage.source]);
    const { text, context } = passage;
    return { text, context, cite: (span, n) => ({ ...cite({ passage, ...span }, n), kind: 'document' }) };
  });
}
