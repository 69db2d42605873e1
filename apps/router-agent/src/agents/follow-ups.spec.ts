import { expect, test } from '@jest/globals';
import { questionKeywords } from '@shirabe/language';
import { askOnward, quoteOnward } from './continuer.ts';
import { drawsOnAnswers, lastStandalone, leansOnLast, sharedTopic } from './follow-ups.ts';

const exchange = (question: string, answer: string) => [
  { role: 'user', content: question },
  { role: 'assistant', content: answer },
];

test.each([
  ['When was it fixed?', 'does'],
  ['How often?', 'does'],
  ['And for interns?', 'does'],
  ['What does that plan cost?', 'does'],
  ['それはいつ修正されましたか？', 'does'],
  ['本番環境の場合は？', 'does'],
  ['What about rollbacks?', 'may'],
  ['では、ロールバックは？', 'may'],
  ['How do I roll back a deployment?', 'no'],
  ['Is it true that aerogel barriers stop thermal runaway?', 'no'],
])("whether %s needs the last question's subject: %s", (question, leans) => {
  expect(leansOnLast(question)).toBe(leans);
});

test('a subject is handed down through several follow-ups, until it changes', () => {
  const questions = ['What is ERR_CONN_43?', 'When was it fixed?', 'Who reported it?'];
  expect(lastStandalone(questions)).toContain('ERR_CONN_43');
  expect(lastStandalone([...questions, 'How do rollbacks work?', 'Who owns them?'])).not.toContain(
    'ERR_CONN_43',
  );
});

test.each([
  [
    'What is the retention period?',
    'When do database backups run?',
    'Logs: the retention period is a week.',
    'Database backups: the retention period is a month.',
  ],
  [
    '保存期間は？',
    'バックアップはいつ取得しますか？',
    'ログの保存期間は7日である。',
    'バックアップの保存期間は30日である。',
  ],
])('%s means the passage on what was just asked about', (question, last, other, meant) => {
  const found = [other, meant].map((text) => ({ text, matched: questionKeywords(question) }));
  const turns = exchange(last, '');
  expect(sharedTopic(question, last, turns, found).found.text).toBe(meant);
  // The earlier subject's passage doesn't answer a new question, however it ranks.
  expect(sharedTopic(question, last, turns, [found[0], { text: meant, matched: [] }])).toBeUndefined();
});

test("a question rests on earlier answers only if it has a word that the user didn't type", () => {
  const turns = exchange('Who leads the project?', 'The project is led by team Numbat [1].');
  expect(drawsOnAnswers('Where is team Numbat?', 'Where are they?', turns)).toBe(true);
  expect(drawsOnAnswers('When did the project start?', 'When did it start?', turns)).toBe(false);
});

test.each([
  [
    'What happens after that?',
    'Drain the node. Stop the agent. Swap the disk. Start the agent.',
    'Stop the agent [1].',
    ['Swap the disk.', 'Start the agent.'],
  ],
  ['その後はどうなりますか？', '電源を切る。部品を交換する。', '電源を切る[1]。', ['部品を交換する。']],
  ['Tell me more', 'Drain the node. Stop the agent.', 'Drain the node [1]. Stop the agent [2].', []],
])('%s reads on from the last answer, and never repeats it', (question, text, answer, next) => {
  const turns = exchange('How is it done?', answer);
  const quotes = quoteOnward(askOnward(question, turns), turns, [{ place: 0, text, context: '' }]);
  expect(quotes.map((quote) => quote.text)).toEqual(next);
});

test('there is no reading on from an abstention, or for a question with a subject', () => {
  expect(askOnward('And then?', exchange('Why?', "The documents don't say."))).toBeUndefined();
  expect(
    askOnward('What happens after a failed charge?', exchange('Why?', 'It rained [1].')),
  ).toBeUndefined();
});
