import { request as forward } from 'node:http';
import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { listen } from '@shirabe/testing/web-services';
import { withKey } from '../access/callers.ts';
import { documentPath, form } from '../harness/api.ts';
import { paused } from '../harness/scripted-model.ts';
import { QUESTION, RETRIES, WAIT } from '../suite/corpus.ts';
import { expectAccessible, PHONE } from './browser.ts';
import { ask, button, writing, type Scene } from './scene.ts';

const PREFIX = '/team/shirabe';

/** A proxy that serves the gateway under a path, and can drop the streams that pass through it. */
async function startProxy(gateway: string) {
  const streams = [];
  const { url, close } = await listen((request, response) => {
    const { method, headers } = request;
    if (!request.url.startsWith(PREFIX)) return void response.writeHead(404).end();
    if (request.url.endsWith('/events')) streams.push({ after: Number(headers['last-event-id']), response });
    const onward = forward(gateway + request.url.slice(PREFIX.length), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
    response.on('close', () => response.writableEnded || onward.destroy());
  });
  return { url, close, streams };
}

export function asking(scene: Scene) {
  const { api, open } = scene;

  test('an answer streams through a dropped connection and a reload, and its citation opens at the quote', async () => {
    const proxy = await startProxy(api.url());
    const [first, rest] = [Promise.withResolvers(), Promise.withResolvers()];
    async function* chunks() {
      await first.promise;
      yield `${RETRIES} The wait`;
      await rest.promise;
      yield ' doubles after each attempt [1].';
    }
    scene.model = writing({ chunks: chunks() });
    try {
      const page = await open('/', { at: proxy.url + PREFIX });
      await page.getByRole('link', { name: 'development' }).waitFor();
      await expectAccessible(page, 'welcome');
      await ask(page, QUESTION);
      const steps = page.getByRole('list', { name: 'Steps' });
      await steps.getByText('Writing from the passages').waitFor();
      expect(await steps.locator('strong').allTextContents()).toEqual([
        'Understand',
        'Route',
        'Search',
        'Weigh',
        'Write',
      ]);
      await expectAccessible(page, 'working');

      first.resolve();
      const answer = page.locator('.turn .prose');
      await answer.getByText('retried five times').waitFor();
      await page.reload();
      await answer.getByText('retried five times').waitFor();
      await button(page, 'Working…').click();
      await steps.getByText('Writing from the passages').waitFor();
      proxy.streams.at(-1).response.destroy();
      await eventually(() => expect(proxy.streams.at(-1).after).toBe(6));
      rest.resolve();
      await page.getByText('2 sentences checked').waitFor();
      expect(await answer.textContent()).toBe(
        'Failed charges are retried five times1. The wait doubles after each attempt2.',
      );
      expect(await steps.getByText('Understand').count()).toBe(1);
      await expectAccessible(page, 'answer');

      const marker = button(page, 'Source 1: Billing runbook');
      await marker.press('Enter');
      expect(await page.getByRole('dialog').locator('mark').textContent()).toBe(
        'A failed charge is retried 5 times.',
      );
      await expectAccessible(page, 'document');
      await page.keyboard.press('Escape');
      await marker.and(page.locator(':focus')).waitFor();
    } finally {
      await proxy.close();
    }
  });

  test('an answer is stopped, asked again, rated and corrected, and its thread deleted', async () => {
    scene.model = writing(paused(`${RETRIES} The wait`).reply, `${RETRIES} ${WAIT}`);
    const page = await open();
    await page.getByLabel('Collections to search').selectOption('development');
    await ask(page, QUESTION);
    await page.getByText('retried five times').waitFor();
    await button(page, 'Stop').click();
    await page.locator('.badge', { hasText: 'Stopped' }).waitFor();
    await ask(page, 'How long is the wait between attempts of a failed charge?');
    const second = page.getByRole('article').nth(1);
    await second.getByText('checked').waitFor();
    const thread = page.url().split('/').at(-1);
    const { items: runs } = await api.get(`/v1/runs?thread_id=${thread}`);
    expect(runs).toMatchObject([
      { status: 'answered', route: { collections: ['development'] } },
      { status: 'cancelled' },
    ]);

    await second.getByLabel('Good answer').click();
    await second.getByRole('button', { name: 'Good answer', pressed: true }).waitFor();
    await second.getByRole('checkbox', { name: 'an example for everyone', checked: false }).click();
    await eventually(async () =>
      expect((await api.get('/v1/feedback')).items).toMatchObject([{ rating: 'up', share: true }]),
    );
    await second.getByLabel('Correct this answer').click();
    await page.getByLabel('What should the answer be?').fill('One hour, then double.');
    await page.getByRole('checkbox', { name: 'Billing runbook' }).check();
    await expectAccessible(page, 'correction');
    await button(page, 'Save the correction').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect((await api.get(`/v1/feedback?run_id=${runs[0].run_id}`)).items).toMatchObject([
      {
        rating: 'down',
        correction: 'One hour, then double.',
        documents: [{ document_id: 'billing.md' }],
      },
    ]);
    expect((await api.get(`/v1/feedback?run_id=${runs[1].run_id}`)).items).toEqual([]);
    await page.reload();
    await second.getByText('One hour, then double.').waitFor();

    await page.getByLabel('Delete the thread').first().click();
    await button(page, 'Delete').click();
    await page.getByText('What would you like to know?').waitFor();
    await api.expect(404, 'GET', `/v1/threads/${thread}`);
  });

  test('an abstention shows the nearest passages, and a failed model a notice', async () => {
    scene.model = writing('NO_ANSWER');
    const page = await open('/', { colorScheme: 'dark' });
    await ask(page, 'Are refunds paid in bitcoin?');
    const nearest = page.getByRole('list', { name: 'Nearest passages' }).getByRole('button').first();
    await nearest.click();
    await page.locator('dialog mark', { hasText: 'A refund goes back' }).waitFor();
    await button(page, 'Close').click();

    scene.model = () => ({ status: 401 });
    await ask(page, QUESTION);
    await page.getByRole('article').nth(1).getByText('The chat model had a problem').click();
    await page.getByText('answered 401').waitFor();
    await page.getByText('A failed charge is retried 5 times').first().waitFor();
    await expectAccessible(page, 'abstention');
  });

  test("a nearest passage from far down a table opens at its rows, and isn't called changed", async () => {
    const rows = Array.from(
      { length: 120 },
      (_, at) => `B-${at},${at === 119 ? 'gudgeon pin' : 'hex bolt'},4`,
    );
    await api.add('research', form({ 'parts.csv': ['Part,Name,Price', ...rows].join('\n') }));
    scene.model = writing('NO_ANSWER');
    const page = await open('/');
    await ask(page, 'Who supplies the gudgeon pin?');
    await page.getByRole('list', { name: 'Nearest passages' }).getByText('gudgeon pin').click();
    await page.locator('dialog mark', { hasText: 'gudgeon pin' }).waitFor();
    expect(await page.getByRole('dialog').getByText('has changed').count()).toBe(0);
    await api.expect(204, 'DELETE', '/v1/collections/research/documents/parts.csv');
  });

  test('in Japanese on a phone, Enter sends only once composition is over', async () => {
    scene.model = () => ({ status: 401 });
    const page = await open('/', { ...PHONE, locale: 'ja-JP', key: (await withKey(api, 'reader')).bearer });
    const sent = [];
    page.on(
      'request',
      (request) => request.url().endsWith('/v1/ask') && sent.push(request.postDataJSON().question),
    );
    const field = page.getByRole('textbox', { name: '質問' });
    await field.fill('低温でのリチウム析出を');
    await expectAccessible(page, 'welcome-ja');
    const input = await page.context().newCDPSession(page);
    await input.send('Input.imeSetComposition', { text: 'ふせぐ', selectionStart: 3, selectionEnd: 3 });
    await input.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 13,
    });
    await input.send('Input.insertText', { text: '防ぐには？' });
    // As Safari sends it: after the composition has ended.
    await input.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 229,
    });
    await field.press('Shift+Enter');
    await field.press('Enter');
    await page.getByText('文を検証済み').waitFor();
    expect(sent).toEqual(['低温でのリチウム析出を防ぐには？\n']);
    expect(scene.deployment.processOf('gateway').output.stderr).not.toContain('Warning');
    await expectAccessible(page, 'answer-ja');

    await button(page, 'メニュー').click();
    await expectAccessible(page, 'menu-ja');
    await button(page, 'English').click();
    await page.getByRole('link', { name: 'Ask', exact: true }).click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.reload();
    await page.getByText('What would you like to know?').waitFor();
    expect(await page.locator('html').getAttribute('lang')).toBe('en');
  });

  test('a citation finds its quote deep in a document that has changed, and goes with the document', async () => {
    const quote = 'The kiln cools for 18 hours.';
    await api.add('research', [{ id: 'kiln', title: 'Kiln', text: quote }]);
    scene.model = writing('The kiln cools for 18 hours [1].');
    const run = await api.ask('How long does the kiln cool?');
    await api.add('research', [
      { id: 'kiln', title: 'Kiln', text: `Preface.${'\n'.repeat(60_000)}${quote}` },
    ]);
    const page = await open(`/threads/${run.thread_id}`);
    await button(page, 'Source 1: Kiln').click();
    await page.getByText('The quote is still in it.').waitFor();
    const quoteIsInView = async () => {
      const { y } = await page.locator('mark', { hasText: quote }).boundingBox();
      expect(y > 0 && y < page.viewportSize().height).toBe(true);
    };
    await eventually(quoteIsInView);
    await button(page, 'Show earlier text').click();
    await page.getByText('Preface.').waitFor();
    await page.keyboard.press('Escape');
    await button(page, 'Source 1: Kiln').click();
    await eventually(quoteIsInView);

    await api.expect(204, 'DELETE', documentPath('research', 'kiln'));
    await page.reload();
    await page.getByText('This answer was withdrawn').waitFor();
    expect(await page.locator('main').textContent()).not.toContain('18 hours');
    await api.expect(409, 'GET', `/v1/runs/${run.run_id}/steps`);
  });
}
