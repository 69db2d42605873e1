import type { Tuning } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import { findConflict, isNegatedOpposite } from './conflicts.ts';
import { findInventedLink, findSplicedNumber } from './connections.ts';
import { findAddition, findSwap } from './edits.ts';
import { type Finding, passed, refused, unsure } from './finding.ts';
import { isFraming } from './lexicon.ts';
import { isAcronymIn, isName } from './names.ts';
import { findWrongColumn } from './rows.ts';
import { closestSentences, rootOf, type Sentence, type Source, supportOf } from './sources.ts';
import { keysOf, type Word } from './words.ts';

export type Thresholds = Tuning['grading'];

const MOST_EVIDENCE = 4;
const MOST_EXCERPTS = 8;
/** The credit for a word that the source has only in another form, or away from the sentences that back the claim. */
const ELSEWHERE = 0.8;

/** The fewest sentences that cover a claim. Among equals, one that agrees with it or stands near the rest wins. */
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
    const equals = closest.filter((_, at) => most > 0 && gains[at] === most).slice(0, MOST_EXCERPTS);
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

function listed(words: readonly Word[]): string {
  return [...new Set(words.map(({ text }) => `"${text.slice(0, 40)}"`))].slice(0, 4).join(', ');
}

/** The new words of a clause that is mostly new. Half is enough when the rest of the claim has none. */
function inventedClause(words: readonly Word[], fresh: readonly Word[]): Word[] {
  const clauses = Map.groupBy(words, ({ clause }) => clause);
  for (const [clause, own] of Map.groupBy(fresh, (word) => word.clause)) {
    const share = own.length / (clauses.get(clause)?.length ?? 1);
    const isTackedOn = own.length === fresh.length && clause === words.at(-1)?.clause && clauses.size > 1;
    if (isTackedOn ? share >= 0.5 : share > 0.5 && own.length >= 2) return own;
  }
  return [];
}

/** Compares a claim's words with those of the sentences closest to it. */
export function compare(
  words: readonly Word[],
  sources: readonly Source[],
  thresholds: Thresholds,
  statement = '',
): Finding {
  const closest = closestSentences(words, sources);
  const context = sources.find(({ index }) => index === closest[0]?.source)?.context ?? [];
  const inContext = keysOf(context);
  const evidence = chooseEvidence(words, closest, inContext);
  if (evidence.length === 0) return refused('The source says nothing of this.');
  const stated = evidence.flatMap((sentence) => sentence.words);
  const covered = keysOf(stated).union(inContext);

  const isElsewhere = (word: Word): boolean =>
    sources.some(
      ({ byKey, roots }) => byKey.has(word.key) || (roots.has(rootOf(word.key)) && !isName(word)),
    ) || isAcronymIn(word, [words, context, ...evidence.map((sentence) => sentence.words)]);
  const counted = words.filter((word) => covered.has(word.key) || !isFraming(word.text));
  const uncovered = counted.filter(
    (word) => !covered.has(word.key) && !stated.some((other) => isNegatedOpposite(word, other)),
  );
  const fresh = uncovered.filter((word) => !isElsewhere(word));
  const credit = counted.length - uncovered.length + ELSEWHERE * (uncovered.length - fresh.length);
  // The first new word counts for more, since in a short claim it is likely to be the whole point.
  const score = credit / (counted.length + (fresh.length > 0 ? 0.5 : 0));
  const unmentioned = (some: readonly Word[]): string => `The source does not mention ${listed(some)}.`;
  if (score < thresholds.unsure_at) return refused(unmentioned(fresh.length > 0 ? fresh : uncovered), score);

  // Scores stay on the side of the thresholds that the verdict is on.
  const fail = (objection: string): Finding => refused(objection, (score * thresholds.unsure_at) / 2);
  const doubt = (objection: string): Finding =>
    unsure(objection, Math.min(score, (thresholds.unsure_at + thresholds.supported_at) / 2), [
      ...new Set([...evidence, ...closest.slice(0, MOST_EXCERPTS - evidence.length)]),
    ]);

  const conflict = findConflict(words, [...stated, ...context.filter(({ kind }) => kind === 'number')]);
  if (conflict) return fail(conflict);
  const link =
    findInventedLink(statement, evidence, sources) ?? findSplicedNumber(words, evidence, inContext);
  if (link) return fail(link);
  const strangers = fresh.filter(isName);
  if (strangers.length > 0) return fail(`The source does not name ${listed(strangers)}.`);
  const invented = inventedClause(counted, fresh);
  if (invented.length > 0) return fail(unmentioned(invented));
  const swap = findSwap(words, stated);
  if (swap && !inContext.has(swap[0].key)) {
    const objection = `The source says "${swap[1].text}" here, not "${swap[0].text}".`;
    // Japanese has no capitals to tell a name by.
    const mayBeName = swap.every(({ text }) => /^\p{Lu}/u.test(text) || languageOf(text) === 'ja');
    return mayBeName || swap[0].kind === 'number' ? fail(objection) : doubt(objection);
  }
  const [column] = evidence.flatMap((sentence) => findWrongColumn(words, sentence) ?? []);
  if (column) return doubt(column);
  const added = uncovered.length === fresh.length ? findAddition(words, fresh, stated) : [];
  if (added.length > 0) return (added.length > 1 ? fail : doubt)(unmentioned(added));
  if (score < thresholds.supported_at) return doubt(unmentioned(fresh.length > 0 ? fresh : uncovered));
  return passed(score, supportOf(evidence));
}
