import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { documentPath } from '../harness/api.ts';
import type { Deployment } from '../harness/deployment.ts';
import { QUESTION } from '../suite/corpus.ts';
import { ApiAs, withKey } from './callers.ts';
import { send } from './requests.ts';

/** `held` runs a test while the chat model stalls, and `signIn` gives an OIDC token. */
export function keys(
  deployment: Deployment,
  held: (test: () => Promise<void>) => Promise<void>,
  signIn: (account: string) => Promise<string>,
) {
  const { api } = deployment;

  test('the commands make a key, revoke it, and show both in the audit log', async () => {
    const made = await deployment.command('keys', 'create', 'bot', '--groups', 'lab', '--expires', '30d');
    const bot = new ApiAs(api.url, made.stdout.trim());
    const { key, ...me } = await bot.get('/v1/me');
    expect(me).toMatchObject({ role: 'reader', groups: ['lab'] });
    expect(Date.parse(key.expires_at)).toBeGreaterThan(Date.now() + 29 * 86_400_000);
    await deployment.command('keys', 'revoke', key.id);
    await bot.expect(401, 'GET', '/v1/me');
    const { stdout } = await deployment.command('audit', '--kind', 'change', '--limit', '2');
    expect(stdout).toMatch(
      new RegExp(`^.* 204 +admin +DELETE /v1/keys/${key.id}\n.* 201 +admin +POST /v1/keys .*"bot".*\n$`),
    );
  });

  test("revoking a key ends its open stream and its waiting request, and no one else's", () =>
    held(async () => {
      const [revoked, other] = [await withKey(api, 'reader'), await withKey(api, 'reader')];
      const request = { question: QUESTION, stream: true };
      const [stream, spared] = await Promise.all(
        [revoked, other].map((one) => one.fetch('POST', '/v1/ask', request)),
      );
      const waiting = revoked.fetch('POST', '/v1/ask', { question: QUESTION });
      await eventually(async () => expect((await revoked.get('/v1/runs')).items).toHaveLength(2));
      await api.expect(204, 'DELETE', `/v1/keys/${revoked.id}`);
      await expect(stream.text()).rejects.toThrow();
      expect((await waiting).status).toBe(401);
      await other.expect(200, 'POST', `${spared.headers.get('location')}/cancel`);
      expect(await spared.text()).toContain('"cancelled"');
    }));

  test('a collection that names its writers, by group or subject, takes no others', async () => {
    expect(await api.collection('wiki', { writers: ['editors', 'bot'] })).toMatchObject({
      writers: ['editors', 'bot'],
    });
    const documents = [{ id: 'a', text: 'A page.' }];
    for (const named of [{ groups: ['editors'] }, { subject: 'bot' }])
      await (await withKey(api, 'writer', named)).add('wiki', documents);
    const writer = await withKey(api, 'writer');
    for (const caller of [writer, await withKey(api, 'reader', { groups: ['editors'] })]) {
      await caller.expect(403, 'POST', '/v1/collections/wiki/documents', { documents });
      await caller.expect(403, 'PUT', '/v1/collections/wiki/sources/a', { ref: '/a' });
      await caller.expect(403, 'DELETE', documentPath('wiki', 'a'));
    }
    await deployment.command('collections', 'wiki', '--writers', '');
    await writer.expect(204, 'DELETE', documentPath('wiki', 'a'));
  });

  test('a writer gets no hold on a hidden text whose opening write failed, nor on the hidden part of a source', async () => {
    await api.collection('team');
    const sources = '/v1/collections/team/sources';
    await api.expect(200, 'PUT', `${sources}/mixed`, { ref: '/mixed' });
    const plan = { id: 'plan', text: 'A plan.', source: 'mixed', groups: ['lab'] };
    await api.add('team', [plan, { id: 'menu', text: 'A menu.', source: 'mixed' }]);
    await api.add('team', [{ ...plan, text: ' ', groups: [] }]);
    await api.expect(200, 'POST', `${sources}/mixed/reports`, {
      status: 'partial',
      error: 'plan',
      due_in: 60,
    });

    const writer = await withKey(api, 'writer');
    expect((await writer.add('team', [plan])).failures).toMatchObject([{ code: 'not_found' }]);
    await writer.expect(404, 'DELETE', documentPath('team', 'plan'));
    expect((await writer.get(sources)).items).toMatchObject([
      { last_error: expect.not.stringContaining('plan') },
    ]);
    await writer.expect(204, 'DELETE', `${sources}/mixed`);
    expect((await writer.get(sources)).items).toEqual([]);
    expect((await api.get(`${sources}/mixed/documents`)).items).toMatchObject([{ id: 'plan' }]);
    expect((await api.get(sources)).items).toHaveLength(1);
  });

  test("a source with no documents yet is its maker's alone", async () => {
    const [maker, other] = [await withKey(api, 'writer'), await withKey(api, 'writer')];
    const sources = '/v1/collections/development/sources';
    await maker.expect(200, 'PUT', `${sources}/minutes`, { ref: '/minutes' });
    expect((await other.get(sources)).items).toEqual([]);
    await other.expect(409, 'PUT', `${sources}/minutes`, { ref: '/other', moved: true });
    await other.expect(404, 'DELETE', `${sources}/minutes`);
    expect((await maker.get(sources)).items).toMatchObject([{ ref: '/minutes' }]);
  });

  test('the audit log has the refusals inside an upload and an MCP reply, and names a user with no role', async () => {
    const entriesOf = async (subject, kind) =>
      (await api.get(`/v1/audit?kind=${kind}&subject=${encodeURIComponent(subject)}`)).items;
    await api.add('development', [{ id: 'closed', text: 'Closed.', groups: ['lab'] }]);
    const writer = await withKey(api, 'writer');
    await writer.add(
      'development',
      ['closed', 'open'].map((id) => ({ id, text: 'Mine.' })),
    );
    const params = { name: 'read_document', arguments: { collection: 'development', document_id: 'closed' } };
    await send(writer, { route: 'POST /mcp', body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params } });
    expect(await entriesOf(writer.subject, 'change')).toMatchObject([{ details: { ids: ['open'] } }]);
    expect(await entriesOf(writer.subject, 'refusal')).toMatchObject([
      { code: 'not_found', details: { tool: 'read_document' } },
      { code: 'not_found', details: { ids: ['closed'] } },
    ]);

    await new ApiAs(api.url, await signIn('guest')).expect(403, 'GET', '/v1/me');
    expect((await api.get('/v1/audit?limit=1')).items).toMatchObject([
      { subject: expect.stringMatching(/#guest$/) },
    ]);
  });
}
