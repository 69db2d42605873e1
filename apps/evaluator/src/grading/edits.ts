// Overlap scores a copied sentence with one small edit highly, yet that is how a fact is most often changed.
import type { Word } from './words.ts';

const LIST_LINK = /,|、|・|and|or$|と|や/;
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
  return before !== undefined && after !== undefined && before + after >= Math.min(FRAME, word.among.length - 1);
}

function isListed({ link, among, at }: Word): boolean {
  return LIST_LINK.test(link) || LIST_LINK.test(among[at + 1]?.link ?? '');
}

/** A list may be reordered or shortened, and a phrase may lose some of its words. */
function isRearranged(word: Word, rival: Word): boolean {
  return rival.among.some((other) => {
    if (other.key !== word.key) return false;
    if (isListed(other) && (isListed(rival) || other.clause !== rival.clause) && Math.abs(other.at - rival.at) <= FRAME) {
      return true;
    }
    const [from, to] = [Math.min(other.at, rival.at), Math.max(other.at, rival.at)];
    const between = rival.among.slice(from, to + 1);
    const isExchanged = word.among.some(({ key }) => key === rival.key);
    return !isExchanged && between.every(({ clause }) => clause === rival.clause);
  });
}

/** A word of the claim, and the different one that the evidence has in its place. */
export function findSwap(claim: readonly Word[], evidence: readonly Word[]): [Word, Word] | undefined {
  if (claim.length < 2) return undefined;
  for (const word of claim) {
    const rivals = evidence.filter((other) => fillsSameSlot(word, other));
    const rival = rivals.find(({ kind }) => (kind === 'number') === (word.kind === 'number'));
    if (rival && !rivals.some(({ key }) => key === word.key) && !isRearranged(word, rival)) return [word, rival];
  }
  return undefined;
}

/** The new words of a claim, if they close it or are wedged between two words that the evidence has side by side. */
export function findAddition(claim: readonly Word[], fresh: readonly Word[], evidence: readonly Word[]): Word[] {
  const [first, last] = [fresh[0], fresh.at(-1)];
  if (!first || !last || last.at - first.at > fresh.length) return [];
  const [before, after] = [claim[first.at - 1], claim[last.at + 1]];
  const isWedged = evidence.some(({ key, among, at }) => key === before?.key && among[at + 1]?.key === after?.key);
  return !after || isWedged ? [...fresh] : [];
}
