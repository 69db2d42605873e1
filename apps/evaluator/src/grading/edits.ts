// Overlap scores a copied sentence with one small edit highly, yet that is how a fact is most often changed.
import { isNegatedOpposite } from './conflicts.ts';
import { rootOf } from './sources.ts';
import { isListed, keysOf, LIST_LINK, type Word } from './words.ts';

/** How many matching words, on both sides together, show that a claim copies a sentence at some spot. */
const FRAME = 3;

/** How many words match going one way from two words. Undefined if the very first differs. */
function matching(a: Word, b: Word, step: 1 | -1): number | undefined {
  let length = 0;
  for (; length < FRAME; length++) {
    const distance = step * (length + 1);
    const own = a.among[a.at + distance];
    if (!own) return length;
    if (own.key !== b.among[b.at + distance]?.key) break;
  }
  return length === 0 ? undefined : length;
}

function fillsSameSlot(word: Word, other: Word): boolean {
  const next = word.among[word.at + 1];
  if (word.link !== other.link || (next && next.link !== other.among[other.at + 1]?.link)) return false;
  const [before, after] = [matching(word, other, -1), matching(word, other, 1)];
  return (
    before !== undefined && after !== undefined && before + after >= Math.min(FRAME, word.among.length - 1)
  );
}

/** The same word, perhaps in another form or spelling. */
function isVariant(word: Word, other: Word): boolean {
  if (word.key === other.key || isNegatedOpposite(word, other)) return true;
  return /^[a-z]+$/.test(word.text) && rootOf(word.text) === rootOf(other.text.toLowerCase());
}

/** A list may be reordered or shortened, and a phrase may lose some of its words. */
function isRearranged(word: Word, rival: Word): boolean {
  const isMoved = ({ key, clause }: Word): boolean => key === rival.key && clause === word.clause;
  if (/^[a-z]+$/.test(word.text) && word.among.some(isMoved)) return true;
  return rival.among.some((other) => {
    if (other.key !== word.key) return false;
    if (
      isListed(other) &&
      (isListed(rival) || other.clause !== rival.clause) &&
      Math.abs(other.at - rival.at) <= FRAME
    ) {
      return true;
    }
    const [from, to] = [Math.min(other.at, rival.at), Math.max(other.at, rival.at)];
    const between = rival.among.slice(from, to + 1);
    const isExchanged = word.among.some(({ key }) => key === rival.key);
    return !isExchanged && between.every(({ clause }) => clause === rival.clause);
  });
}

/** The word that has traded places with `word`, as in "from 9 to 5" for "from 5 to 9". */
function exchangedWith(word: Word, evidence: readonly Word[]): Word | undefined {
  const namesakes = evidence.filter(({ key }) => key === word.key);
  return word.among.slice(word.at + 1, word.at + FRAME + 1).find((later) => {
    const between = word.among.slice(word.at + 1, later.at);
    if (later.key === word.key || later.clause !== word.clause || LIST_LINK.test(later.link)) return false;
    const standsAs = (first: Word, last: Word, { among, at }: Word): boolean =>
      among[at]?.key === first.key &&
      between.every(({ key }, step) => among[at + step + 1]?.key === key) &&
      among[at + between.length + 1]?.key === last.key &&
      among[at + between.length + 1]?.link === later.link;
    return (
      (between.length > 0 || later.link !== '') &&
      evidence.some((start) => standsAs(later, word, start)) &&
      !namesakes.some((start) => standsAs(word, later, start))
    );
  });
}

/** The word that has traded roles with `word` in Japanese, where を marks the object wherever it stands. */
function objectExchangedWith(word: Word, evidence: readonly Word[]): Word | undefined {
  const markOf = ({ among, at }: Word): string | undefined => among[at + 1]?.link;
  const isMarked = ({ key }: Word, mark: string): boolean => {
    const namesakes = evidence.filter((other) => other.key === key);
    return namesakes.length > 0 && namesakes.every((other) => markOf(other) === mark);
  };
  if (markOf(word) !== 'を' || !isMarked(word, '')) return undefined;
  return word.clause.words.find((other) => markOf(other) === '' && isMarked(other, 'を'));
}

/** A word of the claim, and the different one that the evidence has in its place. */
export function findSwap(claim: readonly Word[], evidence: readonly Word[]): [Word, Word] | undefined {
  if (claim.length < 2) return undefined;
  for (const word of claim) {
    const partner = exchangedWith(word, evidence) ?? objectExchangedWith(word, evidence);
    if (partner) return [word, partner];
    const rivals = evidence.filter((other) => fillsSameSlot(word, other));
    if (rivals.some((other) => isVariant(word, other))) continue;
    const rival = rivals.find(({ kind }) => (kind === 'number') === (word.kind === 'number'));
    if (rival && !isRearranged(word, rival)) return [word, rival];
  }
  return undefined;
}

/** The new words of a claim, if they close it or are wedged between two words that the evidence has side by side. */
export function findAddition(
  claim: readonly Word[],
  fresh: readonly Word[],
  evidence: readonly Word[],
): Word[] {
  const [first, last] = [fresh[0], fresh.at(-1)];
  // A lone kanji is mostly a verb that only carries the sentence, as 見 does in 影響は見られない.
  if (!first || !last || fresh.every(({ text }) => text.length === 1) || last.at - first.at > fresh.length)
    return [];
  const [before, after] = [claim[first.at - 1], claim[last.at + 1]];
  const isWedged = evidence.some(
    ({ key, among, at }) => key === before?.key && among[at + 1]?.key === after?.key,
  );
  return !after || isWedged ? [...fresh] : [];
}

/** Whether a claim keeps to the order of a sentence, and differs from it in one stretch at most. */
export function isCopyOf(claim: readonly Word[], sentence: readonly Word[]): boolean {
  const keys = keysOf(sentence);
  const others = claim.filter(({ key }) => !keys.has(key));
  const stretch = claim.slice(others[0]?.at ?? 0, (others.at(-1)?.at ?? -1) + 1);
  const kept = claim.filter((word) => !stretch.includes(word));
  let matched = 0;
  for (const { key } of sentence) if (key === kept[matched]?.key) matched++;
  return matched === kept.length && matched >= stretch.length / 2;
}

/** The word of a sentence whose place the new words of a copy of it take, as one name of several words does another's. */
export function findReplaced(
  claim: readonly Word[],
  fresh: readonly Word[],
  sentence: readonly Word[],
): Word | undefined {
  const after = claim[(fresh.at(-1)?.at ?? claim.length) + 1];
  const claimed = keysOf(claim);
  return sentence.find(({ key, at }) => {
    const next = sentence[at + 1];
    return after && !claimed.has(key) && next?.key === after.key && next.link === after.link;
  });
}
