import { expect, it } from '@jest/globals';
import { languageObstacle } from './language-obstacle.ts';

const said = (question: string, beyond_reach: number) =>
  languageObstacle(question, [{ collection: 'rules', beyond_reach }]);

it('names the language when most of a collection is in the other one', () => {
  expect(said('When are claims due?', 0.98)).toMatchObject({
    text: expect.stringMatching(/^Most documents in rules are in Japanese/),
    isOnlyCause: false,
  });
  expect(said('締め切りはいつですか？', 0.75)?.text).toMatch(/^rules の文書の多くは英語/);
});

it('only notes a few documents in the other language', () => {
  expect(said('When are claims due?', 0.1)).toMatchObject({
    text: undefined,
    degraded: { code: 'unsupported_language' },
  });
  expect(said('When are claims due?', 0)).toBeUndefined();
});
