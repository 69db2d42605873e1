// Every word of a claim can be in the source while the claim is false: it may tie together
// what the source keeps apart, or leave out what the source ties a statement to.
import type { Sentence, Source } from './sources.ts';
import type { Word } from './words.ts';

const DEPENDENCE =
  /\b(?:because|so that|therefore|thus|hence|as a result|due to|caus(?:es|ed|ing)|lead(?:s|ing) to|result(?:s|ing) in|if|unless)\b|, so\b|(?:[るう]と|ば|たら)、|ため|ので|により/gi;
const PROVISO =
  /\b(?:only (?:if|when|after|once|while)|unless|(?:myth|misconception|rumou?r|false|untrue) that|(?:unclear|unknown) whether)\b|(?:場合|とき|時)に?(?:限り|のみ|だけ)|という(?:誤解|噂)/i;
const ANY_PROVISO =
  /\b(?:only|if|when|after|once|while|unless|until|requires?|needs?|must|myth|misconception|rumou?r|false|untrue|whether)\b|場合|とき|時|限り|のみ|だけ|必要|誤解|噂/i;

const REFERS_BACK = /\b(?:it|its|they|their|them|this|these|those|each)\b|これ|それ|その|この/i;

function areNeighbours(evidence: readonly Sentence[], sources: readonly Source[]): boolean {
  const all = sources.find(({ index }) => index === evidence[0]?.source)?.sentences ?? [];
  const places = evidence.map((sentence) => all.indexOf(sentence));
  return !places.includes(-1) && Math.max(...places) - Math.min(...places) < evidence.length;
}

/** An objection, if a claim makes one fact depend on another that the source gives somewhere else. */
export function findInventedLink(
  statement: string,
  evidence: readonly Sentence[],
  sources: readonly Source[],
): string | undefined {
  if (areNeighbours(evidence, sources)) return undefined;
  const links = (text: string): number => text.match(DEPENDENCE)?.length ?? 0;
  // A link is the source's own if the sentence that the claim mostly follows has it.
  if (links(statement) <= links(evidence[0]?.text ?? '')) return undefined;
  return 'The source does not connect these facts. Give each a sentence of its own.';
}

/** An objection, if the source sentence holds only under a proviso and the claim has none. */
export function findDroppedProviso(statement: string, closest: Sentence | undefined): string | undefined {
  const proviso = PROVISO.exec(closest?.text ?? '')?.[0];
  return proviso && !ANY_PROVISO.test(statement)
    ? `The source qualifies this with "${proviso}". Keep that part.`
    : undefined;
}

/** An objection, if one clause takes its subject from one sentence and its number from another that has its own. */
export function findSplicedNumber(
  words: readonly Word[],
  evidence: readonly Sentence[],
  known: ReadonlySet<string>,
): string | undefined {
  const number = words.find(({ kind, key, clause }) => {
    const giver = kind === 'number' ? evidence.find(({ keys }) => keys.has(key)) : undefined;
    if (!giver || REFERS_BACK.test(giver.text)) return false;
    const borrowed = clause.words.filter(
      (word) =>
        !giver.keys.has(word.key) && !known.has(word.key) && evidence.some(({ keys }) => keys.has(word.key)),
    );
    return borrowed.length >= 2 && giver.words.some((word) => !words.some((own) => own.key === word.key));
  });
  return number && `The source says "${number.text}" of something else.`;
}
