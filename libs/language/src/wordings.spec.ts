import { expect, test } from '@jest/globals';
import { questionKeywords } from './question.ts';
import { pullsOn } from './wordings.ts';

function worded(question) {
  const keywords = questionKeywords(question);
  return { question, keywords: new Map(keywords.map((keyword) => [keyword, 1 / keywords.length])) };
}

const rated = 'How do I clear ERR_CONN_42 on the Osaka billing gateway after a failed nightly deploy?';

test.each([
  [
    'the same question',
    'After a failed nightly deploy, clear ERR_CONN_42 on the Osaka billing gateway',
    [true],
  ],
  ['only a likeness, with another error code', rated.replace('42', '99'), [false]],
  ['only a likeness, with another name', rated.replace('Osaka', 'Sendai'), [false]],
  ['nothing, for one shared word', 'Who pays for the gateway in the car park?', []],
])('a wording finds %s', (_, question, isSame) => {
  const pulls = pullsOn(worded(question), [{ ...worded(rated), document_key: 1, weight: 1 }]);
  expect(pulls.map((pull) => pull.isSame)).toEqual(isSame);
});
