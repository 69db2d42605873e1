import { expect, test } from '@jest/globals';
import { splitQuestion } from './splitter.ts';

test.each([
  [
    'Which additive lasts longest, and how do I roll back a release?',
    ['Which additive lasts longest', 'how do I roll back a release?'],
  ],
  [
    'Which additive lasts longest? Also, is the billing API versioned?',
    ['Which additive lasts longest?', 'is the billing API versioned?'],
  ],
  [
    '添加剤の容量維持率は何%ですか。また、バックアップの保存期間は何日ですか。',
    ['添加剤の容量維持率は何%ですか。', 'バックアップの保存期間は何日ですか。'],
  ],
])('"%s" asks two things', (question, parts) => {
  expect(splitQuestion(question)).toEqual(parts);
});

test.each([
  'What is the billing service, and how is it deployed?',
  'How do voltage and temperature affect capacity?',
  'When and where are backups stored?',
  'Why does the build fail? The log says that the disk is full.',
  '冬の寒い地域で、電池の容量はどれだけ下がりますか？',
])('"%s" stays whole', (question) => {
  expect(splitQuestion(question)).toEqual([question]);
});
