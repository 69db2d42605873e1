import type { Evaluator } from '../services/evaluator.ts';
import type { ReadPassage } from '../services/library.ts';
import type { Transcript } from '../services/transcript.ts';
import type { AnswerState, DraftSentence, Query } from '../state/answer-state.ts';

// What `generate` and `grade` both do with a draft: have it checked, and send what has passed.

/** A passage that was withdrawn since it was found keeps its place, empty, so nothing that cites it can pass. */
export type Passages = (ReadPassage | undefined)[];

/** Below this evidence, a passage was only found along with a part of the question, and citing it doesn't answer that part. */
const ON_THE_SUBJECT = 0.2;

/** Gives each sentence that lacks one a verdict. With no evaluator, they stay without. */
export async function checkDraft(
  draft: DraftSentence[],
  passages: Passages,
  question: string,
  evaluator: Evaluator,
): Promise<DraftSentence[]> {
  const unchecked = draft.filter(({ verdict }) => !verdict);
  if (unchecked.length === 0) return draft;
  const reply = await evaluator.check({
    question,
    claims: unchecked.map(({ text, cites }) => ({ text, cites })),
    sources: passages.map((passage) => ({ text: passage?.text ?? '', context: passage?.context })),
  });
  return draft.map((sentence) => {
    const verdict = reply?.verdicts[unchecked.indexOf(sentence)];
    if (!reply || !verdict) return sentence;
    // The grader goes by shared words, and feedback may have tied the question to a document that has none.
    const relevant = reply.relevant || verdict.support.some(({ source }) => passages[source]?.vouched);
    return { ...sentence, verdict: { ...verdict, relevant } };
  });
}

/** What is sent can't be taken back, so an answer may open only with something that is cited and to the point. */
export function maySend(supported: DraftSentence[], transcript: Transcript): boolean {
  return (
    transcript.hasAnswer() || supported.some(({ verdict }) => verdict?.relevant && verdict.support.length > 0)
  );
}

export async function sendDraft(
  draft: DraftSentence[],
  passages: Passages,
  transcript: Transcript,
): Promise<void> {
  for (const { text, gap, cites, span, verdict } of draft) {
    const support = span ? cites.map((source) => ({ source, ...span })) : (verdict?.support ?? []);
    const quotes = support.flatMap(({ source, start, end }) => {
      const passage = passages[source];
      return passage ? [{ passage, start, end }] : [];
    });
    // A sentence with nothing to cite stays out, even one that the grader took for a mere lead-in.
    if (quotes.length > 0 && quotes.length === support.length)
      await transcript.send({ text, gap, quotes, grade: verdict });
  }
}

/** The parts of the question that have an answer in the passages, and none in what was sent so far. */
export function uncitedQueries(
  { queries, rephrased }: AnswerState,
  passages: Passages,
  transcript: Transcript,
): Query[] {
  // A model's rephrasings are several tries at one thing, so an answer to any of them will do.
  if (rephrased && transcript.hasAnswer()) return [];
  const cited = passages
    .filter((passage) => passage && transcript.cites(passage))
    .map((passage) => passage?.id);
  return queries.filter(
    ({ answerable, results = [] }) =>
      answerable &&
      !results.some(({ matches }) =>
        matches.some(
          ({ id, evidence }) => cited.includes(id) && (queries.length === 1 || evidence >= ON_THE_SUBJECT),
        ),
      ),
  );
}
