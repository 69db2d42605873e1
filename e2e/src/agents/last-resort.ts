import { describe, expect, test } from '@jest/globals';
import { QUESTION } from '../suite/corpus.ts';
import { codes, GARDEN, resume, type Scene } from './scene.ts';

export const ABOUT_THE_WEB = 'How many stones does the rock garden at Ryoanji have?';
export const FROM_THE_WEB = 'The rock garden at Ryoanji has fifteen stones [1].';

export function lastResort(scene: Scene) {
  const { api } = scene.deployment;

  describe("the web as a question's last resort", () => {
    test('waits for approval, drops what the pages do not support, and cites them as the web', async () => {
      scene.script({ text: [`${FROM_THE_WEB} The garden has 40 ponds [1].`] });
      const paused = await api.ask(ABOUT_THE_WEB);
      expect(paused.pending).toMatchObject({ tool: 'web_search', input: { query: ABOUT_THE_WEB } });
      expect(scene.web.requests).toEqual([]);

      const done = await resume(scene, paused, 'approve');
      expect(done).toMatchObject({ status: 'answered', answer: FROM_THE_WEB, grade: { supported: true } });
      const [{ kind, url, quote, location }] = done.citations;
      expect([kind, url, quote]).toEqual([
        'web',
        GARDEN.url,
        GARDEN.content.slice(location.start, location.end),
      ]);
    });

    test('is offered to a fork that changes the question too', async () => {
      const { thread_id } = await api.ask(QUESTION);
      const [{ checkpoint_id }] = (await api.get(`/v1/threads/${thread_id}/history`)).checkpoints;
      const fork = { checkpoint_id, values: { question: ABOUT_THE_WEB } };
      expect((await api.expect(200, 'POST', `/v1/threads/${thread_id}/fork`, fork)).pending.tool).toBe(
        'web_search',
      );
    });

    test('is not used when the documents answer', async () => {
      expect((await api.ask(QUESTION)).status).toBe('answered');
    });

    test('ends in the ordinary abstention if it is rejected, fails, or finds nothing to the point', async () => {
      const abstained = { status: 'abstained', answer: "The documents don't say.", citations: [] };
      expect(await resume(scene, await api.ask(ABOUT_THE_WEB), 'reject')).toMatchObject(abstained);
      expect(scene.web.requests).toEqual([]);
      expect(await resume(scene, await api.ask('Who painted the Night Watch?'), 'approve')).toMatchObject(
        abstained,
      );

      scene.web.instead = (response) => response.writeHead(500).end();
      const failed = await resume(scene, await api.ask(ABOUT_THE_WEB), 'approve');
      expect(failed).toMatchObject(abstained);
      expect(codes(failed)).toContain('tool_failed');
    });
  });
}
