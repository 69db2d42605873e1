import { languageOf } from '@shirabe/language';
import { findConflict } from './conflicts.ts';
import { findDroppedProviso, findInventedLink, findSplicedNumber } from './connections.ts';
import type { Coverage } from './coverage.ts';
import { sharedNeighbours } from './displacement.ts';
import { findAddition, findReplaced, findSwap, isCopyOf } from './edits.ts';
import { isName, isShortFor } from './names.ts';
import { findWrongColumn } from './rows.ts';
import type { Source } from './sources.ts';
import { keysOf, type Word } from './words.ts';

/**
 * Each keeps a sentence from passing on its own.
 * - `veto`: nearly the same words in the source say otherwise, or a name or number is new. Nothing lifts it.
 * - `conflict`: looser words seem to say otherwise. No model lifts it.
 * - `invention`: a clause or link seems to be new. The chat model, which may have written it, can't lift it.
 * - `doubt`: a word differs, and may be a synonym.
 */
const WEIGHTIEST_FIRST = ['veto', 'conflict', 'invention', 'doubt'] as const;

export interface Objection {
  kind: (typeof WEIGHTIEST_FIRST)[number];
  text: string;
  /** Free rewording often draws such an objection, so it is only a signal unless the sentence is about to be sent. */
  isLoose?: boolean;
  /** It holds only that words are new, and a model that knows their meaning may find that they add nothing. */
  isAboutWording?: boolean;
}

export interface Claimed {
  words: readonly Word[];
  statement: string;
  coverage: Coverage;
  sources: readonly Source[];
  /** The keys of the question's words. */
  asked: ReadonlySet<string>;
}

/** The fit of a contradicting word's surroundings from which the two sentences are about the same thing for sure. */
const SURE_FIT = 0.6;

/** Up to this many words, a claim is taken to be about one thing, so whatever differs bears on it. */
const SHORT_CLAIM = 6;

function lettersOf({ key }: Word): string {
  return key.replace(/\d/g, '');
}

function listed(words: readonly Word[]): string {
  return [...new Set(words.map(({ text }) => `"${text.slice(0, 40)}"`))].slice(0, 4).join(', ');
}

export function unmentioned(words: readonly Word[]): string {
  return `The source does not mention ${listed(words)}.`;
}

/** The new words of a clause that is mostly new. Half is enough when the rest of the claim has none. */
function inventedClause({ counted, fresh }: Coverage): Word[] {
  const clauses = Map.groupBy(counted, ({ clause }) => clause);
  for (const [clause, own] of Map.groupBy(fresh, (word) => word.clause)) {
    const share = own.length / (clauses.get(clause)?.length ?? 1);
    const isTackedOn = own.length === fresh.length && clause === counted.at(-1)?.clause && clauses.size > 1;
    if (isTackedOn ? share >= 0.5 : share > 0.5 && own.length >= 2) return own;
  }
  return [];
}

function* conflicts({ words, statement, coverage }: Claimed, isCopy: boolean): Generator<Objection> {
  const { closest, evidence, context, fresh } = coverage;
  const stated = [
    ...evidence.flatMap((one) => one.words),
    ...context.filter(({ kind }) => kind === 'number'),
  ];
  const conflict = findConflict(
    words,
    stated,
    closest.flatMap((one) => one.words),
  );
  if (conflict) {
    const { word, fit, objection } = conflict;
    const isNew = word.kind === 'number' && fresh.includes(word);
    const isSure = isNew || (fit >= SURE_FIT && (isCopy || word.kind !== 'plain'));
    // Where nothing in the source stands against a negation, it may be in a sentence nearby, or in other words.
    const isLoose = word.kind !== 'number' && fit === 0 && !isCopy && words.length > SHORT_CLAIM;
    yield { kind: isSure ? 'veto' : 'conflict', text: objection, isLoose };
  }
  const proviso = findDroppedProviso(statement, closest[0]);
  if (proviso)
    yield {
      kind: 'conflict',
      text: proviso,
      isLoose: closest[0] && keysOf(words).difference(closest[0].keys).size > 1,
    };
}

function* strangers({ words, coverage, asked }: Claimed, isCopy: boolean): Generator<Objection> {
  const names = coverage.fresh.filter(isName);
  if (names.length === 0) return;
  const claimed = keysOf(words);
  const rivals = coverage.evidence
    .flatMap((one) => one.words)
    .filter((word) => isName(word) && !claimed.has(word.key));
  const standsFor = (name: Word, rival: Word): boolean =>
    !isShortFor(name.key, rival.key) &&
    (words.length <= SHORT_CLAIM ||
      sharedNeighbours(name, rival) > 0 ||
      lettersOf(name) === lettersOf(rival));
  // Abbreviations come and go with the writer, and a name in the question may only be repeated.
  const isExplained = (name: Word): boolean =>
    (name.kind === 'identifier' || asked.has(name.key)) && !rivals.some((rival) => standsFor(name, rival));
  const text = `The source does not name ${listed(names)}.`;
  yield !isCopy && names.every(isExplained)
    ? { kind: 'conflict', text, isLoose: true }
    : { kind: 'veto', text };
}

function* inventions(
  { words, statement, coverage, sources }: Claimed,
  isCopy: boolean,
): Generator<Objection> {
  const { evidence, context, counted, uncovered, fresh } = coverage;
  const link =
    findInventedLink(statement, evidence, sources) ?? findSplicedNumber(words, evidence, keysOf(context));
  // A claim in words of its own may have found its own for the source's link, too.
  if (link) yield { kind: 'invention', text: link, isLoose: fresh.length > 0 };
  const clause = inventedClause(coverage);
  if (clause.length > 0) {
    const whole = counted.filter((word) => word.clause === clause[0]?.clause);
    const isAllNew = clause.length > 1 && clause.length === whole.length && whole.length < counted.length;
    yield {
      kind: 'invention',
      text: unmentioned(clause),
      isAboutWording: true,
      isLoose: !isCopy && !isAllNew,
    };
  }
  const stated = evidence.flatMap((sentence) => sentence.words);
  const added = uncovered.length === fresh.length ? findAddition(words, fresh, stated) : [];
  if (added.length > 0)
    yield {
      kind: added.length > 1 ? 'invention' : 'doubt',
      text: unmentioned(added),
      isAboutWording: true,
      isLoose: !isCopy,
    };
}

function* swaps({ words, coverage }: Claimed, isCopy: boolean): Generator<Objection> {
  const { evidence, context, fresh } = coverage;
  const isJapaneseNoun = ({ text, inflected }: Word): boolean => languageOf(text) === 'ja' && !inflected;
  const instead = (word: Word, rival: Word): string =>
    `The source says "${rival.text}" here, not "${word.text}".`;
  const swap = findSwap(
    words,
    evidence.flatMap((sentence) => sentence.words),
  );
  if (swap && !keysOf(context).has(swap[0].key)) {
    // Japanese has no capitals to tell a name by.
    const mayBeName = swap.every((word) => /^\p{Lu}/u.test(word.text) || isJapaneseNoun(word));
    const text = instead(...swap);
    yield mayBeName || swap[0].kind === 'number'
      ? { kind: 'veto', text }
      : { kind: 'doubt', text, isAboutWording: true, isLoose: !isCopy };
  }
  const last = fresh.at(-1);
  const replaced =
    isCopy && fresh.every(isJapaneseNoun) && findReplaced(words, fresh, evidence[0]?.words ?? []);
  if (last && replaced) yield { kind: 'doubt', text: instead(last, replaced) };
  // A name that is also a word, such as Vault, looks like any other at the start of a sentence.
  const [opening, next] = words;
  const subject = evidence[0]?.words.find(
    (word) => word.kind === 'name' && word.link === 'by' && word.among[word.at - 1]?.key === next?.key,
  );
  if (subject && opening && fresh.includes(opening)) yield { kind: 'doubt', text: instead(opening, subject) };
  const [column] = evidence.flatMap((sentence) => findWrongColumn(words, sentence) ?? []);
  if (column) yield { kind: 'doubt', text: column };
}

/** The weightiest thing that can be held against a claim. It is loose, or about wording, only if all are. */
export function findObjection(claimed: Claimed): Objection | undefined {
  const isCopy = isCopyOf(claimed.words, claimed.coverage.evidence[0]?.words ?? []);
  const rank = ({ kind }: Objection): number => WEIGHTIEST_FIRST.indexOf(kind);
  const all = [conflicts, strangers, inventions, swaps].flatMap((find) => [...find(claimed, isCopy)]);
  const [weightiest] = all.sort((a, b) => rank(a) - rank(b));
  return (
    weightiest && {
      ...weightiest,
      isLoose: all.every((one) => one.isLoose),
      isAboutWording: all.every((one) => one.isAboutWording),
    }
  );
}
