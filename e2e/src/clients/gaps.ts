import { expect, test } from '@jest/globals';
import { withKey } from '../access/callers.ts';
import { documentPath, type Api } from '../harness/api.ts';
import type { Scene } from './scene.ts';

const NOTE = 'The kiln is fired at 900 degrees.';
const KILN = 'At how many degrees is the kiln fired?';

export function gaps({ api, deployment, model }: Scene) {
  let made = 0;
  /** A collection of its own, so that a test sees only its own gaps. */
  async function workshop(more = {}) {
    const collection = `workshop-${++made}`;
    await api.collection(collection, more);
    await api.add(collection, [{ id: 'kiln', text: NOTE }]);
    model.script = ({ schemaName }) => (schemaName ? '{"queries":[]}' : `${NOTE} [1]`);
    return {
      collection,
      ask: (as: Api, question: string) => as.ask(question, { collections: [collection] }),
      seenBy: (as: Api, query = '') => as.get(`/v1/gaps?collection=${collection}${query}`),
    };
  }
  const rate = (as: Api, { run_id }, rating: string, correction?: string) =>
    as.expect(201, 'POST', '/v1/feedback', { run_id, rating, correction });

  test('abstained and down-rated questions are grouped, most asked first, and a run counts once', async () => {
    const { collection, ask, seenBy } = await workshop();
    await rate(api, await ask(api, KILN), 'down', 'At 950.');
    await ask(api, KILN);
    await ask(api, 'What is the parental leave policy?');
    await ask(api, 'What is the parental leave policy?');
    await rate(api, await ask(api, 'How long is parental leave?'), 'down');
    await ask(api, '育児休暇の申請方法を教えてください');
    await ask(api, '育児休暇はどこで申請しますか');
    const first = await seenBy(api, '&limit=2');
    expect(first.items).toMatchObject([
      { topic: 'parental leave policy', collection, count: 3, askers: 1, abstained: 3, down_rated: 1 },
      { topic: '育児休暇 申請', count: 2 },
    ]);
    expect(await seenBy(api, `&cursor=${first.next_cursor}`)).toMatchObject({
      items: [{ count: 1, abstained: 0, questions: [{ question: KILN, correction: 'At 950.' }] }],
      next_cursor: null,
    });
    expect((await deployment.command('gaps', '--collection', collection)).stdout).toMatch(
      /^ +3× {2}parental leave policy\n.*1 caller · 3 unanswered · 1 rated down.*\n +- What is the parental/,
    );
  });

  test("of others' questions, those who tend a collection see only the words that three callers used", async () => {
    const { ask, seenBy } = await workshop({ writers: ['tender'] });
    const tender = await withKey(api, 'writer', { subject: 'tender' });
    const [ann, bo, cy] = await Promise.all([1, 2, 3].map(() => withKey(api, 'reader')));
    await ask(ann, 'Is there parental leave for twins?');
    await ask(ann, 'Is there parental leave for twins?');
    await ask(bo, 'How long is parental leave?');
    expect(await seenBy(api)).toMatchObject({ items: [], withheld: 3 });
    // A guess finds no company.
    await ask(api, 'Is there parental leave for twins?');
    expect((await seenBy(api)).items).toMatchObject([{ count: 1 }]);

    const { thread_id } = await ask(cy, 'Is parental leave paid?');
    const seen = await seenBy(tender);
    expect(seen.items).toMatchObject([{ topic: 'parental leave', count: 4, askers: 3, questions: [] }]);
    expect(JSON.stringify(seen)).not.toMatch(/twins|paid/);
    expect((await seenBy(bo)).items).toMatchObject([{ count: 1 }]);
    expect((await seenBy(await withKey(api, 'writer'))).items).toEqual([]);
    await cy.expect(204, 'DELETE', `/v1/threads/${thread_id}`);
    expect((await seenBy(tender)).items).toEqual([]);
  });

  test('a writer is shown no words of callers who may read more, however many use them', async () => {
    const { ask, seenBy } = await workshop();
    for (let asker = 0; asker < 3; asker++)
      await ask(await withKey(api, 'reader', { groups: ['hr'] }), 'When do the layoffs begin?');
    expect(await seenBy(await withKey(api, 'writer'))).toMatchObject({ items: [], withheld: 0 });
    expect((await seenBy(await withKey(api, 'writer', { groups: ['hr'] }))).items).toHaveLength(1);
  });

  test('a well-rated answer is listed once its source changes, until it is rated again or the source goes', async () => {
    const { collection, ask, seenBy } = await workshop();
    const reader = await withKey(api, 'reader');
    const run = await ask(reader, KILN);
    await rate(reader, run, 'up');
    expect((await seenBy(api)).stale).toEqual([]);

    await api.add(collection, [{ id: 'kiln', text: `${NOTE} It cools overnight.` }]);
    const documents = [{ collection, document_id: 'kiln', cited_version: 1, version: 2 }];
    for (const viewer of [api, reader])
      expect((await seenBy(viewer)).stale).toMatchObject([{ run_id: run.run_id, question: KILN, documents }]);
    expect((await seenBy(await withKey(api, 'writer'))).stale).toEqual([]);
    await rate(api, await ask(api, KILN), 'up');
    expect((await seenBy(api)).stale).toEqual([]);
    await api.expect(204, 'DELETE', documentPath(collection, 'kiln'));
    expect((await seenBy(reader)).stale).toEqual([]);
  });
}
