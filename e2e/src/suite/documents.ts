import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { documentPath, form, type Api } from '../harness/api.ts';

export function documents(api: Api) {
  describe('documents', () => {
    const here = { collections: ['notes'] };
    const texts = async (query) => (await api.search(query, here)).hits.map(({ text }) => text);
    const get = (id) => api.get(documentPath('notes', id));

    beforeEach(() => api.collection('notes', { service: 'development' }));
    afterEach(() => api.expect(204, 'DELETE', '/v1/collections/notes'));

    test('are unchanged when added again, replaced by a new version, and gone when deleted', async () => {
      const first = { id: 'a/b c.md', text: 'The pump runs at 40 hertz.' };
      expect(await api.add('notes', [first])).toMatchObject({
        total: 1,
        completed: 1,
        unchanged: 0,
        failures: [],
      });
      expect(await api.add('notes', [first])).toMatchObject({ total: 1, completed: 1, unchanged: 1 });
      expect(await get(first.id)).toMatchObject({ ...first, version: 1 });

      await api.add('notes', [{ ...first, text: 'The pump runs at 55 hertz.' }]);
      expect(await texts('pump')).toEqual(['The pump runs at 55 hertz.']);
      expect((await get(first.id)).version).toBe(2);
      expect(await api.get('/v1/collections/notes')).toMatchObject({
        service: 'development',
        documents: 1,
        passages: 1,
      });

      await api.expect(204, 'DELETE', documentPath('notes', first.id));
      expect(await texts('pump')).toEqual([]);
      await api.expect(404, 'GET', documentPath('notes', first.id));
      await api.expect(404, 'DELETE', documentPath('notes', first.id));
    });

    test('end as the last accepted write left them, however long the earlier ones take', async () => {
      const long = 'The pump manual goes on and on about valves and seals. '.repeat(300);
      const jobs = [
        await api.send('notes', [
          { id: 'kept', text: long },
          { id: 'deleted', text: long },
        ]),
      ];
      jobs.push(await api.send('notes', [{ id: 'kept', text: 'The pump is new.' }]));
      await api.expect(204, 'DELETE', documentPath('notes', 'deleted'));
      for (const job of jobs) await api.finished(job);
      expect(await texts('pump')).toEqual(['The pump is new.']);
    });

    test('come as files, keep their bytes, and fail alone', async () => {
      const guide = '\ufeff---\r\nteam: field\r\n---\r\n# Valve guide\r\n\r\nOpen the valve slowly.\r\n';
      const shiftJis = new Uint8Array([0x93, 0xfa, 0x96, 0x7b, 0x8c, 0xea]);
      const files = { '手引き.MD': guide, 'empty.txt': ' ', 'photo.xyz': 'x', 'legacy.txt': shiftJis };
      const job = await api.add('notes', form(files, { metadata: '{"site":"north"}' }));

      expect(job).toMatchObject({ total: 4, completed: 1 });
      expect(Object.fromEntries(job.failures.map(({ id, code }) => [id, code]))).toEqual({
        'empty.txt': 'empty_document',
        'photo.xyz': 'unsupported_format',
        'legacy.txt': 'unknown_encoding',
      });
      expect(await get('手引き.MD')).toMatchObject({
        title: 'Valve guide',
        metadata: { team: 'field', site: 'north' },
      });
      const original = await api.fetch('GET', `${documentPath('notes', '手引き.MD')}/file`);
      expect(original.headers.get('content-disposition')).toMatch(/^attachment/);
      expect(Buffer.from(await original.arrayBuffer()).equals(Buffer.from(guide))).toBe(true);

      await api.add('notes', form({ 'legacy.txt': shiftJis }, { encoding: 'shift_jis', id: 'renamed' }));
      expect((await get('renamed')).text).toBe('日本語');
    });

    test('each get their own groups from a form that gives them in order', async () => {
      const files = form({ 'pay.txt': 'Salaries.', 'api.txt': 'Endpoints.' });
      for (const groups of ['people', 'lab, field']) files.append('groups', groups);
      await api.add('notes', files);
      expect([(await get('pay.txt')).groups, (await get('api.txt')).groups.toSorted()]).toEqual([
        ['people'],
        ['field', 'lab'],
      ]);
    });

    test('keep their old version when the new one is unreadable', async () => {
      await api.add('notes', [{ id: 'a', text: 'The pump works.' }]);
      expect((await api.add('notes', [{ id: 'a', text: '' }])).failures).toMatchObject([
        { id: 'a', code: 'empty_document' },
      ]);
      expect(await texts('pump')).toEqual(['The pump works.']);
    });

    test('with one id in one upload leave the last, and the job says so', async () => {
      const job = await api.add('notes', [
        { id: 'a', text: 'Pump one.' },
        { id: 'a', text: 'Pump two.' },
      ]);
      expect(job).toMatchObject({ total: 2, completed: 1, failures: [{ id: 'a', code: 'duplicate_id' }] });
      expect(await texts('pump')).toEqual(['Pump two.']);
    });

    test('can be patched, and keep their groups when a new version names none', async () => {
      await api.add('notes', [{ id: 'a', text: 'The pump works.', groups: ['field'] }]);
      const patch = { title: 'Zeppelin', metadata: { team: 'air' } };
      expect(await api.expect(200, 'PATCH', documentPath('notes', 'a'), patch)).toMatchObject(patch);
      expect(await api.found('pump', { ...here, filter: { metadata: { team: 'air' } } })).toEqual(['a']);
      await api.add('notes', [{ id: 'a', text: 'The pump broke.' }]);
      expect((await get('a')).groups).toEqual(['field']);
    });

    test('keep fields of their own as metadata, but not a misspelt groups', async () => {
      await api.add('notes', [
        { id: 'a', text: 'The pump works.', truncated: true, metadata: { team: 'air' } },
      ]);
      expect((await get('a')).metadata).toEqual({ truncated: true, team: 'air' });
      const documents = [{ id: 'b', text: 'A secret.', group: ['field'] }];
      expect(
        (await api.expect(400, 'POST', '/v1/collections/notes/documents', { documents })).detail,
      ).toContain('"groups"');
    });

    test('larger than a message go in and come out whole', async () => {
      const text = `The start.${' '.repeat(1_500_000)}終わり。`;
      await api.add('notes', [{ id: 'large', text }]);
      expect((await get('large')).text === text).toBe(true);
    });

    test('are listed a page at a time', async () => {
      await api.add(
        'notes',
        ['c', 'a', 'b'].map((id) => ({ id, text: `Note ${id}.` })),
      );
      const first = await api.get('/v1/collections/notes/documents?limit=2');
      const second = await api.get(`/v1/collections/notes/documents?limit=2&cursor=${first.next_cursor}`);
      expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(['a', 'b', 'c']);
      expect(second.next_cursor).toBeNull();
    });
  });
}
