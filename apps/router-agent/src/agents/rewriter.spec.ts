import { expect, test } from '@jest/globals';
import { correctSpelling, respell } from './rewriter.ts';

async function wordsLookedUp(question) {
  let asked = [];
  await correctSpelling(question, async (words) => ((asked = words), []));
  return asked;
}

test('English words, identifiers, paths and acronyms are never taken for misspellings', async () => {
  expect(
    await wordsLookedUp(
      'Is the salary in ERR_CONNN_42, /etc/shirabee, maxRetrys, conf.yamll or RBACK retreid?',
    ),
  ).toEqual(['retreid']);
});

test('a word that one collection has is kept, even if another has a near one', async () => {
  const spellings = [
    { word: 'kubelet', spelling: 'cubelet', distance: 1, frequency: 50 },
    { word: 'kubelet', spelling: 'kubelet', distance: 0, frequency: 1 },
    { word: 'restrat', spelling: 'restart', distance: 1, frequency: 9 },
    { word: 'restrat', spelling: 'restat', distance: 1, frequency: 2 },
  ];
  const corrections = await correctSpelling('Restrat the kubelet', async () => spellings);
  expect(respell('Restrat the kubelet', corrections)).toBe('Restart the kubelet');
});

test('of two spellings that are equally near, the one on the subject wins over the commoner', async () => {
  const spell = async () => [
    { word: 'mutal', spelling: 'metal', distance: 1, frequency: 50 },
    { word: 'mutal', spelling: 'mutual', distance: 1, frequency: 3 },
  ];
  expect((await correctSpelling('mutal TLS', spell, 'Mutual TLS needs two certificates.')).get('mutal')).toBe(
    'mutual',
  );
  expect((await correctSpelling('mutal TLS', spell)).get('mutal')).toBe('metal');
});

test('a name is not corrected to another that is two slips away', async () => {
  const spell = async () => [{ word: 'marsilea', spelling: 'marsala', distance: 2, frequency: 9 }];
  expect((await correctSpelling('Where is Marsilea grown?', spell)).size).toBe(0);
  expect((await correctSpelling('where is marsilea made?', spell)).size).toBe(1);
});
