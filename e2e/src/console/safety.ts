import { expect, test } from '@jest/globals';
import { bySignature } from '../agents/script.ts';
import { button, writing, type Scene } from './scene.ts';

export function safety(scene: Scene) {
  const { api, open } = scene;

  test('the page allows only its own files, and shadows no route', async () => {
    const get = (path: string) => fetch(api.url() + path, { headers: { accept: 'text/html' } });
    const page = await get('/');
    expect(page.headers.get('content-security-policy')).toMatch(
      /^default-src 'none'(; [\w-]+ '(self|none|script)')+$/,
    );
    const script = await get(/src="\.([^"]+\.js)"/.exec(await page.text())[1]);
    expect(Object.fromEntries(script.headers)).toMatchObject({
      'content-encoding': 'gzip',
      'cache-control': expect.stringContaining('immutable'),
    });
    for (const path of ['/nowhere', '/assets/missing.js', '/assets/', '/v1/nowhere'])
      expect(await (await api.fetch('GET', path)).json()).toMatchObject({ code: 'not_found' });
    expect((await get('/v1/me')).status).toBe(401);
    expect(await (await get('/docs')).text()).toContain('Shirabe API');
  });

  test('markup in a question, a document or a reply stays text, and loads nothing', async () => {
    const { url } = scene.web;
    const markup = [
      `<img src="${url}/tag.png" onerror="document.title='ran'">`,
      `<script>document.title='ran'</script>`,
      `![chart](${url}/markdown.png)`,
      `[one](javascript:document.title='ran')`,
      `[two](data:text/html,ran)`,
      `[three](/v1/me)`,
      `[manual](${url}/manual)`,
    ].join('\n\n');
    const title = '<b>Oven</b>';
    const text = `The oven is set to 180 degrees.\n\n${markup}`;
    await api.add('research', [{ id: 'oven.md', title, url: "javascript:document.title='ran'", text }]);
    const thread_id = 'a/b?c#d%2F';
    scene.model = writing('The oven is set to 180 degrees [1].');
    await api.ask('What is the oven set to? <i>', { thread_id });
    scene.model = bySignature({ agent_clerk: [{ answer: markup }] });
    await api.expect(200, 'POST', '/v1/agents/clerk/runs', { input: { task: markup }, thread_id });

    const page = await open();
    await page.getByRole('link', { name: 'What is the oven set to? <i>' }).click();
    await page.getByRole('heading', { name: '<script>' }).waitFor();
    await button(page, `Source 1: ${title}`).click();
    const dialog = page.getByRole('dialog', { name: title });
    await dialog.getByText(`<script>document.title='ran'</script>`).waitFor();
    await dialog.getByText('[Image: chart]').waitFor();
    expect(
      await dialog.locator('a').evaluateAll((links) => links.map(({ href, rel }) => [href, rel])),
    ).toEqual([[`${url}/manual`, 'noreferrer']]);
    expect(
      await page.locator('main :is(img, script, b, i, [href^="javascript"], [href^="data"])').count(),
    ).toBe(0);
    expect(await page.title()).toBe('Ask · Shirabe');
    expect(scene.web.requests).toEqual([]);
  });
}
