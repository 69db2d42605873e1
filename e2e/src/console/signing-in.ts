import { expect, test } from '@jest/globals';
import type { Page } from 'playwright-core';
import { ApiAs, withKey } from '../access/callers.ts';
import { ADMIN_KEY } from '../harness/api.ts';
import { expectAccessible } from './browser.ts';
import { button, type Scene } from './scene.ts';

const sessionIn = (page: Page) => page.evaluate(() => JSON.parse(localStorage.getItem('shirabe.session')));

async function enterKey(page: Page, key: string) {
  await page.getByLabel('Key', { exact: true }).fill(key);
  await page.keyboard.press('Enter');
}

export function signingIn(scene: Scene) {
  const { deployment, api, open } = scene;

  test('the link that `up` prints signs the admin in once, and signing out revokes what it gave', async () => {
    const { output } = deployment.processOf('gateway');
    const [, view, code] = /\/#(\/sign-in\/(\S+))/.exec(output.stdout);
    await new ApiAs(api.url, code).expect(401, 'GET', '/v1/me');
    expect((await api.get('/v1/keys')).items).toEqual([]);

    const page = await open(view, { key: null });
    await page.getByRole('link', { name: 'Admin' }).waitFor();
    expect(page.url()).toBe(`${api.url()}/#/`);
    const browser = new ApiAs(api.url, (await sessionIn(page)).token);
    expect(await browser.get('/v1/me')).toMatchObject({ subject: 'admin', key: { name: 'Local admin' } });
    const audit = JSON.stringify(await api.get('/v1/audit'));
    expect(audit).toContain('POST /sign-in/link');
    for (const secret of [code, browser.bearer]) expect(audit + output.stderr).not.toContain(secret);

    await button(page, 'Sign out').click();
    await button(page, 'Sign in').waitFor();
    await browser.expect(401, 'GET', '/v1/me');
    await page.goto(`${api.url()}/#${view}`);
    await page.getByText('This link has been used').waitFor();
    await expectAccessible(page, 'sign-in');

    await page.goto((await deployment.command('console')).stdout.trim());
    await button(page, 'Sign out').waitFor();
  });

  test("another admin can't make a link to the admin key's threads", async () => {
    await (await withKey(api, 'admin')).expect(403, 'POST', '/v1/sign-in-links');
  });

  test("a key shows its role's views, and a draft outlasts the key's revocation", async () => {
    const [first, second] = await Promise.all([1, 2].map(() => withKey(api, 'reader', { subject: 'ren' })));
    const page = await open('/', { key: null });
    await enterKey(page, 'かぎ');
    await page.getByText('That key isn’t valid').waitFor();
    await enterKey(page, first.bearer);
    await page.getByLabel('Question').fill('Half a question');
    expect(await page.getByRole('link', { name: 'Admin' }).count()).toBe(0);

    await api.expect(204, 'DELETE', `/v1/keys/${first.id}`);
    await page.keyboard.press('Enter');
    await page.getByText('Your session has ended').waitFor();
    await enterKey(page, second.bearer);
    expect(await page.getByLabel('Question').inputValue()).toBe('Half a question');

    await button(page, 'Sign out').click();
    await enterKey(page, ADMIN_KEY);
    await page.getByRole('link', { name: 'Admin' }).waitFor();
    expect(await page.getByLabel('Question').inputValue()).toBe('');
    expect(JSON.stringify(await sessionIn(page))).not.toContain(ADMIN_KEY);
  });

  test('OIDC comes back to the view that was asked for, and renews its token until the issuer refuses', async () => {
    const page = await open('/nowhere', { key: null, alsoAllowed: [scene.issuer.issuer] });
    const choose = async (account: string) => {
      await button(page, 'Sign in with single sign-on').click();
      await page.getByRole('link', { name: account }).click();
    };
    const authorization = page.waitForRequest(/\/auth\?/);
    await choose('cancel');
    expect((await authorization).url()).toContain('code_challenge_method=S256');
    await page.getByText('access_denied').waitFor();
    await choose('guest');
    await page.getByText('None of your groups has a role').waitFor();
    await choose('aiko');
    await page.getByText('There is no such page').waitFor();
    await page.getByText('AikoWriter').waitFor();
    expect(page.url()).toBe(`${api.url()}/#/nowhere`);

    // A spoiled token gets the same 401 as an expired one, without the wait.
    const spoil = async () => {
      const session = await sessionIn(page);
      const spoiled = JSON.stringify({ ...session, token: `${session.token}x` });
      await page.evaluate((text) => localStorage.setItem('shirabe.session', text), spoiled);
      await page.reload();
      return session;
    };
    const before = await spoil();
    await page.getByText('AikoWriter').waitFor();
    expect((await sessionIn(page)).refresh_token).not.toBe(before.refresh_token);

    scene.issuer.isDown = true;
    await spoil();
    await button(page, 'Try again').waitFor();
    scene.issuer.isDown = false;
    await button(page, 'Try again').click();
    await page.getByText('AikoWriter').waitFor();

    scene.issuer.hasEndedSessions = true;
    await spoil();
    await page.getByText('Your session has ended').waitFor();
  });
}
