import { expect, test } from '@jest/globals';
import { bySignature, step } from '../agents/script.ts';
import { QUESTION, RETRIES, WAIT } from '../suite/corpus.ts';
import { expectAccessible } from './browser.ts';
import { button, writing, type Scene } from './scene.ts';

export function inspecting(scene: Scene) {
  const { api, open } = scene;

  test('shows the path, the cost of each step and what was held back, and forks from a step', async () => {
    scene.model = writing(`${RETRIES} The wait triples after 9 attempts [1].`, `${RETRIES} ${WAIT}`);
    const run = await api.ask(QUESTION);
    const { steps } = await api.get(`/v1/runs/${run.run_id}/steps`);
    const total = (name) => steps.reduce((sum, { usage }) => sum + usage[name], 0);
    for (const [name, count] of Object.entries(run.usage)) expect(total(name)).toBe(count);
    expect(steps.filter(({ usage }) => usage.output_tokens > 0).map(({ node }) => node)).toEqual([
      'generate',
      'generate',
    ]);

    const page = await open(`/threads/${run.thread_id}`);
    await page.getByRole('link', { name: 'Inspect' }).click();
    const name = 'The path taken: Start, Understand, Route, Search, Weigh, Write, Check, Write, Check, End';
    await page.getByRole('img', { name }).waitFor();
    expect(
      await page.getByRole('list', { name: 'Steps' }).getByRole('listitem').nth(5).textContent(),
    ).toMatch(/\d tokens · [\d.]+ (ms|sec)/);
    expect(
      await page.getByRole('list', { name: 'Sentences' }).getByRole('listitem').allTextContents(),
    ).toEqual([
      expect.stringMatching(/five times.*Supported/),
      expect.stringMatching(/doubles.*Supported/),
      expect.stringMatching(/triples.*Held back/),
    ]);
    expect(await page.getByRole('link', { name: 'Open the trace' }).getAttribute('href')).toBe(
      `${scene.web.url}/trace/${run.trace_id}`,
    );
    await expectAccessible(page, 'run');

    await button(page, 'Fork after “Route”').click();
    await page.getByLabel('Search for this instead').fill('failed charge retries');
    await expectAccessible(page, 'fork');
    await button(page, 'Fork').click();
    await page.getByText('Forked from another run').waitFor();
    await page.getByText('2 sentences checked').waitFor();
    const { items } = await api.get(`/v1/runs?thread_id=${page.url().split('/').at(-1)}`);
    expect(items).toMatchObject([{ queries: ['failed charge retries'] }]);
  });

  test('waiting actions are approved, edited and rejected, with hidden characters shown', async () => {
    scene.model = bySignature({
      agent_clerk_step: [
        ...['one \u202eeno', 'two', 'three'].map((text) => step('ticket', text)),
        step('finish'),
      ],
      agent_clerk: [{ answer: 'Filed.' }],
    });
    const run = await api.expect(200, 'POST', '/v1/agents/clerk/runs', {
      input: { task: 'File three tickets' },
    });
    const page = await open(`/threads/${run.thread_id}`);
    const action = page.getByRole('group', { name: '“ticket” needs your approval' });
    await action.getByText('"one \\u202eeno"').waitFor();
    await expectAccessible(page, 'approval');
    await button(page, 'Approve').click();

    await action.getByText('"two"').waitFor();
    await page.getByRole('link', { name: 'Inspect' }).click();
    await page.getByRole('img', { name: 'The path taken' }).waitFor();
    await expectAccessible(page, 'run-waiting');
    await button(page, 'Edit').click();
    await page.getByLabel('What to send').fill('{"wrong": 1}');
    await button(page, 'Approve with these changes').click();
    await page.getByRole('dialog').getByRole('alert').waitFor();
    await page.getByLabel('What to send').fill('{"text": "second"}');
    await button(page, 'Approve with these changes').click();

    await action.getByText('"three"').waitFor();
    await button(page, 'Reject').click();
    await page.getByText('Completed').waitFor();
    await page.getByText('ticket was rejected').waitFor();
    expect(scene.web.requests.map(({ body }) => JSON.parse(body).text)).toEqual(['one \u202eeno', 'second']);
  });
}
