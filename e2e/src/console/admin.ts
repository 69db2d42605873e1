import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { ApiAs } from '../access/callers.ts';
import type { Deployment } from '../harness/deployment.ts';
import { addPlant, known, teach } from '../learning/scene.ts';
import { QUESTION } from '../suite/corpus.ts';
import { expectAccessible, type Open } from './browser.ts';

const UNANSWERED = 'What is the parental leave policy?';

export function admin({ api }: Deployment, open: Open) {
  test("the overview plots today's runs and lists the services, and an unanswered question is a gap", async () => {
    for (const question of [QUESTION, UNANSWERED, UNANSWERED]) await api.ask(question);
    const { outcomes } = (await api.get('/v1/statistics')).total;
    const page = await open('/admin', { timezoneId: 'Asia/Tokyo' });
    const plot = page.getByRole('figure').filter({ hasText: 'Outcomes' });
    await plot.getByText(`Answered ${outcomes.answered}`).waitFor();
    await plot.getByText(`Abstained ${outcomes.abstained}`).waitFor();
    await page.getByRole('listitem').filter({ hasText: 'Search: research' }).getByText('Healthy').waitFor();
    await expectAccessible(page, 'admin-overview');
    await page.getByLabel('Agent', { exact: true }).selectOption('Supervisor');
    await page.getByText('Nothing was asked in this period').waitFor();

    await page.getByRole('link', { name: 'Gaps' }).click();
    await page.getByRole('listitem').filter({ hasText: 'Asked 2 times' }).getByText(UNANSWERED).waitFor();
    await expectAccessible(page, 'admin-gaps');
  });

  test('a view that cannot reach the gateway says so, and loads when it is tried again', async () => {
    const page = await open('/admin/gaps');
    await page.route('**/v1/releases', (route) => route.abort());
    await page.getByRole('link', { name: 'Releases' }).click();
    await page.getByRole('alert').getByText('Shirabe can’t be reached').waitFor();
    await expectAccessible(page, 'admin-unreachable');
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await page.getByRole('heading', { name: 'Defaults' }).waitFor();
  });

  test('the optimiser makes a release with its evidence, which changes searches until it is rolled back', async () => {
    await addPlant(api);
    await teach(api);
    const before = await known(api);
    const page = await open('/admin/releases');
    await page.getByRole('button', { name: 'Learn from ratings' }).click();
    await page.getByRole('button', { name: 'Start' }).click();
    await page.getByRole('status').getByText('The candidate passed', { exact: true }).waitFor();
    const release = page.getByRole('listitem', { name: 'Release 1' });
    const [{ candidate }] = (await api.get('/v1/releases')).items[0].evidence.gains;
    await release.getByText(candidate.toFixed(3), { exact: true }).first().waitFor();
    await release.getByRole('button', { name: 'Activate' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Activate' }).click();
    await release.getByText('Live', { exact: true }).waitFor();
    await eventually(async () => expect((await known(api)).length).toBeGreaterThan(before.length));
    await expectAccessible(page, 'admin-releases');
    await release.getByRole('button', { name: 'Changes' }).click();
    await page.getByText('leads to centrifuge').first().waitFor();
    await expectAccessible(page, 'admin-changes');
    await page.keyboard.press('Escape');

    await page.getByRole('button', { name: 'Roll back' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Roll back' }).click();
    await page.getByRole('listitem', { name: 'Defaults' }).getByText('Live').waitFor();
    await eventually(async () => expect(await known(api)).toEqual(before));
  });

  test('a key is shown once, has the role and groups chosen, and stops working when revoked', async () => {
    const page = await open('/admin/keys');
    await page.getByRole('button', { name: 'New key' }).click();
    await page.getByLabel('Name').fill('Support bot');
    await page.getByLabel('Role').selectOption('Writer');
    await page.getByLabel('Groups').fill('support、営業');
    await page.getByLabel('Expires').selectOption('In 30 days');
    await expectAccessible(page, 'admin-new-key');
    await page.getByRole('button', { name: 'Create' }).click();
    const key = await page.getByRole('textbox', { name: 'Key', exact: true }).inputValue();
    await expectAccessible(page, 'admin-issued-key');
    await page.getByRole('button', { name: 'Done' }).click();
    const bot = new ApiAs(api.url, key);
    expect(await bot.get('/v1/me')).toMatchObject({ role: 'writer', groups: ['support', '営業'] });
    expect(await page.content()).not.toContain(key);
    await expectAccessible(page, 'admin-keys');
    await (await open('/admin/keys', { key })).getByText('Your role doesn’t include this page').waitFor();

    await page.getByRole('button', { name: 'Revoke “Support bot”' }).click();
    await page.getByRole('button', { name: 'Revoke', exact: true }).click();
    await page.getByText('Support bot', { exact: true }).waitFor({ state: 'detached' });
    await bot.expect(401, 'GET', '/v1/me');
  });
}
