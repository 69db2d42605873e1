import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { bySignature, numberOf } from '../agents/script.ts';
import type { Deployment } from '../harness/deployment.ts';
import type { ScriptedModel } from '../harness/scripted-model.ts';
import { expectAccessible, PHONE, type Open } from './browser.ts';

const NOTES = `The kiln is fired at 1,200 degrees. A glaze <b>must</b> dry for 12 hours before it is fired.
The studio holds 48 pots on its shelves. Each batch of clay weighs 25 kilograms.`;

export function quizzes({ api }: Deployment, open: Open) {
  test('an agent that needs a chat model says so', async () => {
    const page = await open('/agents');
    await page.getByRole('listitem').filter({ hasText: 'Report' }).getByText('Needs a chat model').waitFor();
    await expectAccessible(page, 'agents');
    await page.getByRole('link', { name: 'Report' }).click();
    await page.getByText('Set SHIRABE_MODEL').waitFor();
    await expectAccessible(page, 'agent-without-model');
  });

  test('a quiz is taken by keyboard and scored, and its link opens signed out until it is revoked', async () => {
    const page = await open('/agents/quiz');
    await page.getByRole('radio', { name: 'Notes' }).check();
    await page.getByRole('textbox', { name: 'Notes' }).fill(NOTES);
    await page.getByLabel('Questions').fill('3');
    await expectAccessible(page, 'quiz-form');
    await page.getByRole('button', { name: 'Make the quiz' }).click();
    await page.getByText('Question 1 of 3').waitFor();
    const [first, second] = (await api.get('/v1/runs?agent=quiz')).items[0].output.questions;
    const choose = async (place: number) => {
      for (const key of ['Space', ...Array(place).fill('ArrowDown')]) await page.keyboard.press(key);
    };
    await choose(first.answer_index);
    await page.keyboard.press('Enter');
    await page.getByText('Question 2 of 3').waitFor();
    await choose((second.answer_index + 1) % 4);
    expect(await page.getByRole('progressbar').getAttribute('value')).toBe('2');
    await expectAccessible(page, 'quiz-question');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'See the score' }).click();

    await page.getByText('1 of 3 right').waitFor();
    expect(await page.locator('.quiz-review .badge').allInnerTexts()).toEqual(['Right', 'Wrong', 'Skipped']);
    await page.getByText(second.explanation).waitFor();
    await expectAccessible(page, 'quiz-result');

    const visitor = await open('/', { key: null, locale: 'ja-JP', ...PHONE });
    await visitor.goto(await page.getByLabel('Link to this result').inputValue());
    expect(await visitor.locator('header').innerText()).toMatch(/1 \/ 3\s+クイズの結果/);
    await visitor.getByText(second.question).waitFor();
    await expectAccessible(visitor, 'quiz-shared');
    await page.getByRole('button', { name: 'Revoke the link' }).click();
    await page.getByText('Only you can see this result.').waitFor();
    await visitor.reload();
    await visitor.getByText('結果が見つかりません').waitFor();
  });

  test("a quiz made from a document's row opens that document from its explanation", async () => {
    const page = await open('/collections/development', { locale: 'ja-JP' });
    await page.getByRole('link', { name: '「バックアップ手順」のクイズを作る' }).click();
    await page.getByLabel('問題数').fill('1');
    await page.getByRole('option', { name: 'development' }).waitFor({ state: 'attached' });
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: '採点する' }).click();
    await page.getByRole('button', { name: 'バックアップ手順' }).click();
    await page.getByRole('dialog').locator('mark').getByText('バックアップ').waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('link', { name: '作成したクイズ' }).click();
    await page.getByRole('link', { name: '1 問中 0 問正解' }).waitFor();
    await expectAccessible(page, 'quizzes-ja');
  });
}

/** For the config file, as `writingAgents` runs it. */
export const TRIAGE = {
  description: 'Rates a problem.',
  instructions: 'Rate the problem.',
  input: {
    problem: 'What went wrong.',
    area: { choices: ['billing', 'queue'] },
    tickets: { type: 'integer', list: true },
    urgent: { type: 'boolean' },
    note: { optional: true },
  },
};

export function writingAgents(model: ScriptedModel, open: Open) {
  const retries = (prompt) => `A failed charge is retried 5 times ${numberOf(prompt, 'is retried')}.`;

  test('a report is written with citations, saved with its sources, and found again', async () => {
    model.script = bySignature({
      report: [(prompt) => ({ sections: [{ heading: 'Retries', text: retries(prompt) }] })],
    });
    const page = await open('/agents/report');
    await page.getByLabel('Topic').fill('Failed charges');
    await page.getByRole('button', { name: 'Start' }).click();
    await page.getByRole('heading', { name: 'Retries' }).waitFor();
    const download = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Save as Markdown' }).click();
    expect(readFileSync(await (await download).path(), 'utf8')).toMatch(
      /5 times \[1\][^]+Sources[^]+Billing/,
    );
    await expectAccessible(page, 'report');
    await page.getByRole('link', { name: 'Start another' }).click();
    await page.getByRole('main').getByRole('link', { name: 'Failed charges' }).waitFor();
  });

  test('a task is split into numbered subtasks', async () => {
    const subtasks = (prompt) => [
      { title: 'Note the present rule', description: retries(prompt) },
      { title: 'Draft a page', description: 'Write it for the support team.' },
    ];
    model.script = bySignature({ split: [(prompt) => ({ subtasks: subtasks(prompt) })] });
    const page = await open('/agents/split');
    await page.getByLabel('Title').fill('Document how a failed charge is retried');
    await page.getByRole('button', { name: 'Start' }).click();
    await page.locator('.prose ol > li').nth(1).getByText('Draft a page').waitFor();
    await expectAccessible(page, 'subtasks');
  });

  test("a declared agent's form comes from its fields, and sends each with its type", async () => {
    model.script = bySignature({ agent_triage: [{ answer: 'It can wait.' }] });
    const page = await open('/agents/triage');
    await page.getByLabel('Problem').fill('The pager is loud');
    await page.getByLabel('Area').selectOption('queue');
    await page.getByLabel('Tickets').fill('12\n34\n');
    await page.getByLabel('Urgent').selectOption('No');
    await expectAccessible(page, 'declared-agent');
    const sent = page.waitForRequest('**/v1/agents/triage/runs');
    await page.getByRole('button', { name: 'Start' }).click();
    expect((await sent).postDataJSON().input).toEqual({
      problem: 'The pager is loud',
      area: 'queue',
      tickets: [12, 34],
      urgent: false,
    });
    await page.getByText('It can wait.').waitFor();
  });
}
