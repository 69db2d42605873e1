import { sumBy, uniqBy } from 'es-toolkit';
import { gistOf } from './duplicates.ts';
import type { Rated } from './learner.ts';

/** So many of a caller's ratings count however few the others have given. It is too few for an optimisation. */
const ALWAYS = 10;

/** The most ratings of one caller that leave none with more than `share` of all that are kept. */
function capFor(counts: number[], uncapped: number, share: number): number {
  let cap = Math.max(ALWAYS, ...counts);
  while (cap > ALWAYS) {
    const kept = uncapped + sumBy(counts, (count) => Math.min(count, cap));
    if (cap <= share * kept) break;
    cap = Math.max(ALWAYS, Math.floor(share * kept));
  }
  return cap;
}

/**
 * Keeps a caller's last word on each question, and only their newest ratings once they pass their share. Rating
 * more can't raise one's own cap. `feedback` is oldest first, and stays so.
 */
export function capInfluence<One extends Rated>(
  feedback: One[],
  share: number,
): { kept: One[]; capped: number } {
  const distinct = uniqBy(feedback.toReversed(), ({ caller, agent, question }) =>
    JSON.stringify([caller.subject, agent, gistOf(question)]),
  );
  const ofOthers = distinct.filter(({ caller }) => caller.role !== 'admin');
  const byCaller = [...Map.groupBy(ofOthers, ({ caller }) => caller.subject).values()];
  const counts = byCaller.map(({ length }) => length);
  const cap = capFor(counts, distinct.length - ofOthers.length, share);
  const over = new Set(byCaller.flatMap((own) => own.slice(cap)));
  return { kept: distinct.filter((one) => !over.has(one)).reverse(), capped: over.size };
}
