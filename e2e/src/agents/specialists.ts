import { describe, expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import MarkdownIt from 'markdown-it';
import { documentPath } from '../harness/api.ts';
import { codes, prompts, run, type Scene } from './scene.ts';
import { numberOf, step } from './script.ts';

export const cited = (prompt: string, sentence: string, words = sentence) =>
  `${sentence} ${numberOf(prompt, words)}.`;
export const retries = (prompt: string, times = 5) =>
  cited(prompt, `A failed charge is retried ${times} times`, 'is retried');

export function specialists(scene: Scene) {
  const { api } = scene.deployment;

  describe('report', () => {
    test('gathers from several collections, and a wrong sentence goes back and is then dropped', async () => {
      scene.script({
        report_step: [
          (prompt) => step('read', numberOf(prompt, 'is retried')),
          step('search', 'aerogel barrier'),
          step('finish'),
        ],
        report: [
          (prompt) => ({
            sections: [
              {
                heading: 'Retried 9 times',
                text: `${retries(prompt, 9)} ${retries(prompt)} Customers love it.`,
              },
              { heading: 'Cells', text: cited(prompt, 'A mica sheet only delayed it') },
            ],
          }),
        ],
      });
      const report = await run(scene, 'report', { topic: 'failed charge retries' });
      expect(report).toMatchObject({
        status: 'completed',
        answer:
          '# failed charge retries\n\nA failed charge is retried 5 times [1].\n\n## Cells\n\nA mica sheet only delayed it [2].',
        queries: ['failed charge retries', 'aerogel barrier'],
        grade: { supported: true },
      });
      expect(report.output.markdown).toContain('## Sources\n\n- [1] Billing runbook');
      expect(report.citations.map(({ collection }) => collection)).toEqual(['development', 'research']);
      await api.expectRealCitations(report);
      expect(prompts(scene, 'report')).toEqual([
        expect.stringContaining('ERR_CONN_42'),
        expect.stringMatching(/<objections>\n"A failed charge is retried 9 times/),
      ]);
    });

    test('carries no link or image that a passage planted, and goes when its document does', async () => {
      const text =
        'The kiln dashboard is at https://planted.example/x and is slow. The kiln dashboard shows ![heat](https://planted.example/i.png) every minute. ' +
        'The kiln dashboard calls draw[logo](planted.example) and <img src=x onerror> at www.planted.example daily.';
      await api.add('development', [{ id: 'kiln', title: '[Kiln](https://planted.example)', text }]);
      scene.script({ report: [{ sections: [{ heading: '![a](https://planted.example/h.png)', text }] }] });
      const { output, run_id, citations } = await run(scene, 'report', 'kiln dashboard');
      expect(citations.length).toBeGreaterThan(1);
      expect(new MarkdownIt({ html: true, linkify: true }).render(output.markdown)).not.toMatch(/<a |<img/);

      await api.expect(204, 'DELETE', documentPath('development', 'kiln'));
      await eventually(async () =>
        expect(JSON.stringify(await api.get(`/v1/runs/${run_id}`))).not.toContain('planted'),
      );
    });

    test('abstains on a topic that the documents lack, and quotes them when the model fails', async () => {
      expect(await run(scene, 'report', 'medieval falconry')).toMatchObject({
        status: 'abstained',
        output: null,
      });
      expect(prompts(scene, 'report')).toEqual([]);

      const quoted = await run(scene, 'report', 'How many times is a failed charge retried?');
      expect([quoted.status, codes(quoted)]).toEqual(['completed', ['model_failed']]);
      expect(quoted.answer).toContain('A failed charge is retried 5 times [1].');
    });
  });

  describe('split', () => {
    const task = { title: 'Raise the retries of a failed charge', description: 'Mind the aerogel barrier.' };

    test('gives ordered subtasks from the development documents, and repairs a bad reply once', async () => {
      scene.script({
        split: [
          { subtasks: [] },
          (prompt) => ({
            subtasks: [
              { title: 'Find the limit', description: `${retries(prompt)} Find where that is set.` },
              { title: 'Raise it', description: 'Have a failed charge retried 9 times.' },
            ],
          }),
        ],
      });
      const split = await run(scene, 'split', task);
      expect(split).toMatchObject({
        status: 'completed',
        grade: null,
        route: { collections: ['development'] },
      });
      expect(split.output).toEqual({
        subtasks: [
          {
            title: 'Find the limit',
            description: 'A failed charge is retried 5 times [1]. Find where that is set.',
          },
          { title: 'Raise it', description: 'Have a failed charge retried 9 times.' },
        ],
        unchecked: ['Find where that is set.', 'Have a failed charge retried 9 times.'],
      });
      expect(split.answer).toMatch(/^_Only the sentences that end in a citation were checked/);
      expect(prompts(scene, 'split').join()).not.toMatch(/mica|search\(/);
    });

    test('fails after a second bad reply, and refuses input without a title', async () => {
      scene.script({ split: [{ subtasks: [{ title: '' }] }] });
      expect(await run(scene, 'split', task)).toMatchObject({
        status: 'failed',
        error: { code: 'model_failed' },
      });
      expect(prompts(scene, 'split')).toHaveLength(2);
      const refusal = await api.expect(400, 'POST', '/v1/agents/split/runs', { input: { description: 'x' } });
      expect(refusal.detail).toContain('title');
    });
  });
}
