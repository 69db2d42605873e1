import { createHash } from 'node:crypto';
import { readMarkers } from '@shirabe/language';
import { estimateChatTokens } from '@shirabe/models';
import { sortBy, uniqBy } from 'es-toolkit';
import type { Learned } from '../learning/learner.ts';
import { agreement } from './agreement.ts';
import type { Case } from './cases.ts';
import { passagesOf } from './corrections.ts';

const MOST_EXAMPLES = 24;
/** Of the model's input. The rest is for the passages and the question. */
const INPUT_SHARE = 1 / 3;
/** Of the two messages of an example. */
const FRAMING_TOKENS = 12;

/** A hash, so that the same feedback gives the same release. */
export function lot(draw: number, key: string): string {
  return createHash('sha256').update(`${draw} ${key}`).digest('hex');
}

/** Only the passages that it cites, and one that it doesn't, so that it still shows a choice. */
export function shortInput({ input, expected }: Case): Case['input'] {
  const passages = passagesOf(input);
  if (passages.length === 0) return input;
  const cited = new Set(readMarkers(JSON.stringify(expected)).numbers);
  const other = passages.find(({ number }) => !cited.has(number));
  const kept = passages.filter((one) => one === other || cited.has(one.number));
  return { ...input, passages: kept.map(({ line }) => line) };
}

export function asExample(one: Case): Learned {
  const example = { input: shortInput(one), output: one.expected };
  return { change: { kind: 'example', signature: one.signature.name, example }, sources: [one.run_id] };
}

function tokensOf(one: Case): number {
  return estimateChatTokens(JSON.stringify([shortInput(one), one.expected])) + FRAMING_TOKENS;
}

/** Each distinct output in turn, as a model favours the answers that it is shown most, and last. */
function inTurns(cases: Case[], draw: number): Case[] {
  const byOutput = Map.groupBy(cases, ({ expected }) => JSON.stringify(expected));
  const placed = [...byOutput.values()].flatMap((same) =>
    same.map((one, turn) => ({ one, turn, lot: lot(draw, one.run_id) })),
  );
  return sortBy(placed, ['turn', 'lot']).map(({ one }) => one);
}

/** `chosen`, and as many more as a prompt has room for. */
export function fillUp(chosen: Case[], more: Case[], maxInputTokens: number): Case[] {
  let left = maxInputTokens * INPUT_SHARE;
  const usable = [...chosen, ...more].filter(({ exemplary }) => exemplary);
  const taken: Case[] = [];
  for (const one of uniqBy(usable, ({ group }) => group).slice(0, MOST_EXAMPLES * 4)) {
    const tokens = tokensOf(one);
    if (tokens > left || taken.length === MOST_EXAMPLES) continue;
    left -= tokens;
    taken.push(one);
  }
  return taken;
}

/** The first draw prefers what the model got wrong, the second what is short, and later ones are by lot. */
export function drawExamples(cases: Case[], draw: number, maxInputTokens: number): Case[] {
  const preference = (one: Case): number => {
    if (draw === 0) return agreement(one.expected, one.output);
    return draw === 1 ? tokensOf(one) : 0;
  };
  const ranked = sortBy(
    cases.filter(({ exemplary }) => exemplary),
    [preference, ({ run_id }) => lot(draw, run_id)],
  );
  return fillUp([], inTurns(ranked, draw), maxInputTokens);
}
