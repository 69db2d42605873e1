import { languageOf } from '@shirabe/language';
import { findConflict, isNegatedOpposite } from './conflicts.ts';
import { isFraming } from './lexicon.ts';
import { isName, spelledOut } from './names.ts';
import { closestSentences, rootOf, type Sentence, type Source } from './sources.ts';
import { keysOf, type Word } from './words.ts';
/** Where the words of a claim are found in its sources. */
export interface Coverage {
  /** The sentences that share most with the claim, best first. */
  closest: Sentence[];
  /** The fewest of them that cover it. */
  evidence: Sentence[];
  /** The title and headings above the closest. */
  context: Word[];
  /** The claim's words, less those with which it only talks about its sources. */
  counted: Word[];
  /** Those that the evidence lacks. */
  uncovered: Word[];
  /** Those that the sources lack altogether, in any form. */
  fresh: Word[];
}

const MOST_EVIDENCE = 4;
export const MOST_CLOSEST = 8;

/** Among equals, a sentence that agrees with the claim or stands near the rest wins. */
function chooseEvidence(
  words: readonly Word[],
  closest: readonly Sentence[],
  known: ReadonlySet<string>,
): Sentence[] {
  const chosen: Sentence[] = [];
  let missing = keysOf(words);
  while (chosen.length < MOST_EVIDENCE) {
    const gains = closest.map(({ keys }) => keys.intersection(missing).size);
    const most = Math.max(0, ...gains);
    const equals = closest.filter((_, at) => most > 0 && gains[at] === most).slice(0, MOST_CLOSEST);
    const [first] = chosen;
    const distance = ({ source, start }: Sentence): number =>
      source === first?.source ? Math.abs(start - first.start) : Number.MAX_SAFE_INTEGER;
    const next = first
      ? equals.sort((a, b) => distance(a) - distance(b))[0]
      : (equals.find((sentence) => !findConflict(words, sentence.words)) ?? equals[0]);
    if (!next) break;
    chosen.push(next);
    missing = missing.difference(next.keys).difference(known);
  }
  return chosen;
}

export function coverageOf(words: readonly Word[], sources: readonly Source[]): Coverage {
  const all = closestSentences(words, sources);
  const context = sources.find(({ index }) => index === all[0]?.source)?.context ?? [];
  const evidence = chooseEvidence(words, all, keysOf(context));
  const closest = all.slice(0, MOST_CLOSEST);
  const stated = evidence.flatMap((sentence) => sentence.words);
  const abbreviated = spelledOut(words, [context, ...closest.map((sentence) => sentence.words)]);
  const covered = keysOf([...stated, ...context]);

  const facts = words.filter((word) => covered.has(word.key) || !isFraming(word.text));
  const counted = facts.length > 0 ? facts : [...words];
  const uncovered = counted.filter(
    (word) =>
      !covered.has(word.key) &&
      !abbreviated.has(word) &&
      !stated.some((other) => isNegatedOpposite(word, other)),
  );
  const isElsewhere = (word: Word): boolean =>
    sources.some(
      ({ byKey, pieces, roots }) =>
        byKey.has(word.key) ||
        (pieces.has(word.key) && !(word.kind === 'name' && languageOf(word.text) === 'ja')) ||
        (roots.has(rootOf(word.key)) && !isName(word) && word.kind !== 'number'),
    );
  return {
    closest,
    evidence,
    context,
    counted,
    uncovered,
    fresh: uncovered.filter((word) => !isElsewhere(word)),
  };
}
