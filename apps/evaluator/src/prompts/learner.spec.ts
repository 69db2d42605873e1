import { expect, test } from '@jest/globals';
import { keepingGains } from './learner.ts';

const example = (output: string, subject?: string) => ({
  change: { kind: 'example', signature: 'writer', example: { input: {}, output } },
  sources: [output],
  subject,
});
const tested = (live: number, candidate: number, subject?: string) => ({
  signature: 'writer',
  subject,
  group: 0,
  live,
  candidate,
});

test.each([
  ['did worse', [tested(1, 0.5)], 'old'],
  ['met no held-out question', [], 'old'],
  ['gained too', [tested(0.5, 1)], 'new'],
])("beside one caller's gain, everyone's prompt changes only on its own: it %s", (_, shared, kept) => {
  const changes = keepingGains(
    [example('old'), example("Ann's old", 'ann'), example("Bo's", 'bo')],
    [example("Bo's", 'bo'), example('new'), example("Ann's new", 'ann')],
    [tested(0, 1, 'ann'), ...shared],
  );
  expect(new Set(changes.flatMap(({ sources }) => sources))).toEqual(new Set([kept, "Ann's new", "Bo's"]));
});
