import { beforeAll, describe, expect, test } from '@jest/globals';
import { form } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';
import { scriptedModel } from './harness/scripted-model.ts';

const deployment = deploy('one process');
const { api } = deployment;
const url = 'https://github.com/acme/tools/blob/main/retry.py';
const parts = Array.from({ length: 90 }, (_, at) => `X-${at};Bolt;${at + 100}.50`);
const question = 'What is the price of part X-72?';

beforeAll(async () => {
  const files = {
    'Parts List.CSV': `\uFEFFPrice list\r\n\r\nPart;Name;Price\r\n${parts.join('\r\n')}`,
    'values.yaml': 'gateway:\n  replicas: 3\nworker:\n  replicas: 12\n',
  };
  await api.add('development', form(files));
  const source = 'import time\n\ndef backoff(n):\n    """Doubles the delay."""\n    return 2 ** n\n';
  await api.add('development', form({ 'retry.py': source }, { url }));
});

test('a hit in a split table shows the header, and the command shows its rows', async () => {
  const [{ text, location }] = (await api.search('X-72')).hits;
  expect(text).toMatch(/^\| Part \| Name \| Price \|\n[^]*\| X-72 \|/);
  const { stdout } = await deployment.command('search', 'X-72');
  expect(stdout).toContain(`Parts List.CSV · rows ${location.rows.first}–${location.rows.last}`);
});

test.each([
  [question, 'Part: X-72; Name: Bolt; Price: 172.50 [1]', { location: { rows: { first: 76, last: 76 } } }],
  [
    'How many worker replicas are there?',
    '`worker.replicas: 12` [1]',
    { location: { lines: { first: 4, last: 4 } } },
  ],
  [
    'What does backoff do?',
    '`def backoff(n):` [1]\nDoubles the delay [2].',
    { url: `${url}#L3`, location: { heading: 'backoff' } },
  ],
])('%s is answered from its own row or line', async (asked, answer, citation) => {
  const run = await api.ask(asked);
  expect(run).toMatchObject({ answer, grade: { supported: true } });
  expect(run.citations[0]).toMatchObject(citation);
  await api.expectRealCitations(run);
});

describe('with a chat model', () => {
  const model = scriptedModel(deployment);

  test('the prompt has the header, and the citation only the row', async () => {
    model.inTurn('The price of part X-72 is 172.50 [1].');
    const run = await api.ask(question);
    expect(JSON.stringify(model.requests()[0])).toMatch(/Part \| Name \| Price[^[]*X-72/);
    expect(run).toMatchObject({
      answer: 'The price of part X-72 is 172.50 [1].',
      citations: [{ quote: '| X-72 | Bolt | 172.50 |' }],
    });
    await api.expectRealCitations(run);
  });
});
