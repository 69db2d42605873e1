import { expect, test } from '@jest/globals';
import { byTopic, topicName } from './topics.ts';

const topicsOf = async (...questions: string[]) =>
  (await byTopic(questions.map((question) => ({ question })))).map((one) => [topicName(one), one.length]);

test('wordings of one subject are one topic, and a shared word alone makes none', async () => {
  expect(
    await topicsOf(
      'How do I set up the VPN on Linux?',
      'VPN on linux',
      'Is there a Linux client for the VPN?',
      'What is the travel policy?',
      'What is the password policy?',
    ),
  ).toEqual([
    ['VPN linux', 3],
    ['travel policy', 1],
    ['password policy', 1],
  ]);
});

test('Japanese is grouped whatever its grammar and width', async () => {
  expect(
    await topicsOf(
      '経費精算の締め日はいつ？',
      '経費精算はいつまでに出しますか',
      'ＶＰＮの設定',
      'VPNを設定したい',
      '有給休暇の残り',
    ),
  ).toEqual(
    expect.arrayContaining([
      ['経費精算', 2],
      ['ＶＰＮ 設定', 2],
      [expect.stringContaining('有給休暇'), 1],
    ]),
  );
});

test('a question with no keywords, or with the name of a built-in property, keeps its words', async () => {
  expect(await topicsOf('Why?', 'why?', 'constructor')).toEqual([
    ['Why?', 2],
    ['constructor', 1],
  ]);
});

test('a topic is still found among thousands that share its commonest word', async () => {
  const crowd = Array.from({ length: 3000 }, (_, at) => `Is the policy on item${at} with part${at}?`);
  const topics = await topicsOf(
    ...crowd,
    'What is our policy on remote work abroad?',
    'Remote work abroad policy, please, for Spain',
  );
  expect(topics.filter(([, count]) => count !== 1)).toEqual([['policy remote work abroad', 2]]);
});
