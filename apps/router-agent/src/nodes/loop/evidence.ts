import { readMarkers } from '@shirabe/language';
import type { Briefing } from '../../agents/loop/briefing.ts';
import type { Found, LoopState, Step } from '../../state/loop-state.ts';
import { frameOf } from '../../state/loop-state.ts';
import type { Passages } from '../drafts.ts';
import type { NodeContext } from '../node.ts';
import { asPassage } from '../web-pages.ts';
import { resultsOf } from './results.ts';

const keyOf = (found: Found) => ('page' in found ? `${found.page.url} ${found.page.text}` : String(found.id));

/** Adds what is new. `markers` cites all of `more`, as a step's result tells the model. */
export function addFound(known: Found[], more: Found[]): { passages: Found[]; markers: string } {
  const all = new Map(known.map((found) => [keyOf(found), found]));
  for (const found of more) {
    if (found.evidence > (all.get(keyOf(found))?.evidence ?? -1)) all.set(keyOf(found), found);
  }
  const keys = [...all.keys()];
  const numbers = new Set(more.map((found) => `[${keys.indexOf(keyOf(found)) + 1}]`));
  return { passages: [...all.values()], markers: [...numbers].join('') };
}

/** Reads what was found, under the caller's permissions of now, and notes each document as a source of the run. */
export async function readFound(found: Found[], { library, transcript }: NodeContext): Promise<Passages> {
  const stored = await library.passages(found.filter((one) => 'id' in one));
  transcript.read(stored.flatMap((passage) => passage?.source ?? []));
  return found.map((one) => ('page' in one ? asPassage(one.page) : stored.shift()));
}

export function inputAsText(input: unknown): string {
  const values = typeof input === 'object' && input ? Object.values(input) : [input];
  return values.length === 1 && typeof values[0] === 'string' ? values[0] : JSON.stringify(input);
}

function resultOf({ result, number }: Step, { transcript }: NodeContext): string {
  if (result !== undefined) return result;
  // Its markers count its own citations, and not the passages here.
  const kept = resultsOf(transcript).find(({ step }) => step === number);
  return kept ? `Done. ${readMarkers(kept.answer).text}` : 'Done.';
}

/** A next step follows from what was found last. A reply needs the best passage of each query before any second best. */
export async function brief(
  state: LoopState,
  context: NodeContext,
  purpose: 'step' | 'reply',
): Promise<Briefing> {
  const { history, transcript } = context;
  transcript.read(history.sources);
  const passages = await readFound(state.passages, context);
  const byQuery = Map.groupBy(
    state.passages.map((found, place) => ({ ...found, place })),
    ({ query }) => query,
  );
  const ranked = [...byQuery.values()]
    .reverse()
    .flatMap((group) => group.map((found, rank) => ({ ...found, rank })));
  if (purpose === 'reply') ranked.sort((a, b) => a.rank - b.rank || b.evidence - a.evidence);
  // A small model takes the opening searches, which are step 0, for a part of what it should write.
  const steps = frameOf(state).steps.filter(({ number }) => purpose === 'step' || number > 0);
  return {
    turns: history.turns,
    steps: steps.map((step) => `${step.action}(${inputAsText(step.input)}): ${resultOf(step, context)}`),
    passages: ranked.flatMap(({ place }) => {
      const passage = passages[place];
      return passage ? [{ place, text: passage.text, context: passage.context }] : [];
    }),
  };
}
