import { expect, test } from '@jest/globals';
import type { EmbeddingServer } from '@shirabe/testing';
import { withKey } from '../access/callers.ts';
import { form, type Api } from '../harness/api.ts';

export function explain(api: Api, question: string, document: string, more = {}) {
  return api.expect(200, 'POST', '/v1/explain', { question, expect: document, ...more });
}

export function explainingIngestion(api: Api, embeddings: () => EmbeddingServer) {
  const lost = async (document: string, more = {}) => {
    const { verdict, cause, detail, remedy, trial } = await explain(
      api,
      'How fast is the pump?',
      document,
      more,
    );
    expect(trial).toBeNull();
    return `${verdict} ${cause}: ${detail} ${remedy}`;
  };

  test('a document that was never added, could not be read, or is empty is lost at parsing', async () => {
    await api.collection('intake');
    await api.add('intake', form({ 'old.txt': Buffer.from('93fa967b8cea', 'hex'), 'blank.md': ' \n' }));
    expect(await lost('absent.md')).toMatch(/^parsing not_ingested: .*shirabe add/);
    expect(await lost('old.txt')).toMatch(/^parsing failed: .*unknown_encoding.*shift_jis/);
    expect(await lost('blank.md')).toMatch(/^parsing empty: .*holds no text/);
  });

  test('a write is pending while its job waits, and stopped once that is cancelled', async () => {
    await api.collection('slow', { embedding_model: 'held' });
    await api.add('slow', [{ id: 'fan.md', text: 'The fan turns slowly.' }]);
    embeddings().script = () => ({ status: 429, headers: { 'retry-after': '1' } });
    const job = await api.send('slow', [
      { id: 'pump.md', text: 'The pump runs at 40 hertz.' },
      { id: 'fan.md', text: 'The fan turns quickly.' },
    ]);
    expect(await lost('pump.md')).toMatch(new RegExp(`^parsing pending: .*${job}`));
    expect(await lost('fan.md', { phrase: 'turns quickly' })).toMatch(/^parsing pending: .*A newer one/);
    await api.expect(200, 'POST', `/v1/jobs/${job}/cancel`);
    expect(await lost('pump.md')).toMatch(new RegExp(`^parsing stopped: .*--retry ${job}`));
    await api.expect(204, 'DELETE', '/v1/collections/slow');
  });

  test('a phrase that the reader left out is missed, and one in other spacing is not', async () => {
    const page = '<p>The pump runs at <b>40</b> hertz.</p><script>note("never above 55 hertz")</script>';
    await api.add('intake', form({ 'pump.html': page }));
    expect(await lost('pump.html', { phrase: 'above 55 hertz' })).toMatch(/^parsing phrase_missing/);
    const found = await explain(api, 'What does the pump run at?', 'pump', { phrase: 'AT ４０\nhertz' });
    expect(found).toMatchObject({ verdict: 'cited', document: { document_id: 'pump.html' } });
  });

  test('a name that fits several documents is refused with them', async () => {
    const text = 'Wipe your feet.';
    await api.add('intake', [
      { id: 'a/notes.md', text },
      { id: 'b/notes.md', text },
    ]);
    const { detail } = await api.expect(400, 'POST', '/v1/explain', { question: 'Why?', expect: 'notes.md' });
    expect(detail).toMatch(/a\/notes.md in intake.*b\/notes.md in intake/);
    expect(await lost('%/notes.md')).toMatch(/^parsing not_ingested/);
  });

  test('to a caller who may not read it, a document is one that does not exist', async () => {
    const reader = await withKey(api, 'reader', { groups: ['sales'] });
    const question = 'When are bonuses paid?';
    const replies = () =>
      Promise.all([
        ...['bonus.md', 'board.md', 'broken.txt'].map((id) => explain(reader, question, id)),
        explain(reader, question, 'bonus.md', { phrase: 'not in it' }),
        reader.expect(404, 'POST', '/v1/explain', { question, expect: 'board.md', collection: 'board' }),
      ]);
    const absent = await replies();
    await api.collection('board', { groups: ['board'] });
    await api.add('board', [{ id: 'board.md', text: 'The board meets in May.' }]);
    await api.add('intake', [{ id: 'bonus.md', text: 'Bonuses are paid in June.', groups: ['hr'] }]);
    await api.add('intake', form({ 'broken.txt': Buffer.from('93fa', 'hex') }, { groups: '["hr"]' }));
    expect(await replies()).toEqual(absent);
    await reader.expect(403, 'POST', '/v1/explain', { question, expect: 'bonus.md', as: { groups: ['hr'] } });
  });

  test('an admin who explains for others is told which groups shut them out', async () => {
    const as = { groups: ['sales'] };
    expect(await lost('bonus.md', { as })).toMatch(/^permissions document_groups: A reader in sales/);
    expect(await lost('board.md', { as })).toMatch(/^permissions collection_groups/);
    const question = 'When are bonuses paid?';
    expect((await explain(api, question, 'bonus.md', { as: { groups: ['hr'] } })).verdict).toBe('cited');
    expect(JSON.stringify(await explain(api, question, 'pump.html', { as }))).not.toContain('June');
  });
}
