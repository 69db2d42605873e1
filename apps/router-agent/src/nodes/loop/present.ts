import { gradeOf, type Citation, type Grade } from '@shirabe/contracts';
import { withMarkers } from '@shirabe/language';
import { inertMarkdown } from '../../agents/loop/markdown.ts';
import { notice } from '../../agents/loop/notices.ts';
import { mapStrings } from '../../agents/loop/prose.ts';
import type { Fields, Role } from '../../agents/loop/role.ts';
import { numberQuotes } from '../../services/transcript.ts';
import type { DraftSentence } from '../../state/answer-state.ts';
import type { Draft, LoopSentence } from '../../state/loop-state.ts';
import type { Passages } from '../drafts.ts';

export interface Presented {
  answer: string;
  citations: Citation[];
  grade: Grade | null;
  output: Fields;
}

/** A quote is supported by its nature, so it alone may go out without a verdict. */
export function supportOf({
  span,
  cites,
  verdict,
}: DraftSentence): { source: number; start: number; end: number }[] {
  if (verdict && !verdict.supported) return [];
  return span ? cites.map((source) => ({ source, ...span })) : (verdict?.support ?? []);
}

export function holds(sentence: DraftSentence): boolean {
  return supportOf(sentence).length > 0;
}

type Numbered = LoopSentence & { numbers: number[] };

function joined(sentences: Numbered[], escape: (text: string) => string): string {
  return sentences
    .map(({ gap, text, numbers }) => gap + withMarkers(escape(text), numbers))
    .join('')
    .trim();
}

function filled(role: Role, output: Fields, sentences: Numbered[], escape: (text: string) => string): Fields {
  const byField = Map.groupBy(sentences, ({ field }) => field);
  return mapStrings(output, role.labels, {
    label: escape,
    text: (_, field) => joined(byField.get(field) ?? [], escape),
  });
}

export function markdownOf(role: Role, input: Fields, output: Fields | null, sentences: Numbered[]): string {
  return output
    ? role.markdown(filled(role, output, sentences, inertMarkdown), input)
    : joined(sentences, inertMarkdown);
}

/** A draft whose sentences have all earned their place, as its reader gets it. */
export function present(role: Role, input: Fields, draft: Draft, passages: Passages): Presented {
  const citations: Citation[] = [];
  const sentences = draft.sentences.map((sentence) => {
    const quotes = supportOf(sentence).flatMap(({ source, ...span }) => {
      const passage = passages[source];
      return passage ? [{ passage, ...span }] : [];
    });
    return { ...sentence, numbers: numberQuotes(quotes, citations) };
  });
  const unchecked = sentences.filter(({ needsSupport }) => !needsSupport).map(({ text }) => text);
  const verdicts = sentences.flatMap(({ verdict }) => verdict ?? []);
  const markdown = markdownOf(role, input, draft.output, sentences);
  // Labels and numbers beside the prose are the model's own too, but for a report's headings.
  const isAllChecked =
    sentences.length > 0 && unchecked.length === 0 && (!draft.output || role.blank !== undefined);
  const fields = draft.output && filled(role, draft.output, sentences, (text) => text);
  const caveat = notice(citations.length > 0 ? 'partlyChecked' : 'unchecked', role.task(input));
  return {
    answer: isAllChecked ? markdown : `_${caveat}_\n\n${markdown}`,
    citations,
    grade:
      isAllChecked && verdicts.length === sentences.length
        ? gradeOf(
            verdicts,
            verdicts.some(({ relevant }) => relevant),
          )
        : null,
    output: {
      ...(fields && (role.result?.(fields, { markdown, citations }) ?? fields)),
      ...(role.checksUncited !== 'all' && { unchecked }),
    },
  };
}
