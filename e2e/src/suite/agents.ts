import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startWebServices } from '@shirabe/testing/web-services';
import { codes, resume, run, type Scene } from '../agents/scene.ts';
import { bySignature, step } from '../agents/script.ts';
import type { Deployment } from '../harness/deployment.ts';
import type { ScriptedModel } from '../harness/scripted-model.ts';
import { fork } from '../threads/conversations.ts';

/** What agents store and resume, which is what may differ between the modes. */
export function agents(deployment: Deployment, model: ScriptedModel) {
  const { api } = deployment;
  const scene = { deployment } as Scene;
  const sent = () => scene.web.requests.map(({ body }) => JSON.parse(body).text);
  const clerk = (...steps) =>
    (model.script = bySignature({
      agent_clerk_step: [...steps, step('finish')],
      agent_clerk: [{ answer: 'Filed.' }],
    }));
  const configWith = (...tools: string[]) => ({
    tools: {
      webhooks: Object.fromEntries(
        tools.map((name) => [name, { description: 'Tells.', url: `${scene.web.url}/hook` }]),
      ),
    },
    agents: { clerk: { description: 'Files.', instructions: 'File.', tools } },
  });
  beforeAll(async () => {
    scene.web = await startWebServices();
    await model.restart(configWith('ticket', 'pager'));
  });
  afterAll(() => scene.web.close());

  test('approvals outlast kill -9 and the loss of a tool, act once, and are asked for again in a fork', async () => {
    clerk(step('pager', 'unanswered'));
    scene.web.instead = (response) => response.writeHead(504).end();
    const unsure = await resume(scene, await run(scene, 'clerk', 'Page'), 'approve');
    scene.web.instead = undefined;
    clerk(step('ticket', 'disk full'));
    const paused = await run(scene, 'clerk', 'File it');

    await deployment.stop('router-agent', 'SIGKILL');
    const SHIRABE_CONFIG = join(deployment.home, 'without-pager.yaml');
    writeFileSync(SHIRABE_CONFIG, JSON.stringify(configWith('ticket')));
    await deployment.resume('router-agent', { SHIRABE_CONFIG });

    const twice = await Promise.all([1, 2].map(() => resume(scene, paused, 'approve')));
    expect(twice.map(({ status }) => status)).toEqual(['completed', 'completed']);
    expect(codes(await resume(scene, unsure, 'approve'))).toEqual(['outcome_unknown']);
    expect(sent()).toEqual(['unanswered', 'disk full']);

    clerk(step('ticket', 'disk full'));
    const forked = await fork(api, paused, 'begin');
    expect(forked.pending).toMatchObject({ tool: 'ticket', outcome_unknown: false });
    await resume(scene, forked, 'edit', { text: 'disk 3 full' });
    expect(sent().slice(2)).toEqual(['disk 3 full']);
  });

  test('a quiz is scored, and its link opens until it is revoked', async () => {
    model.script = bySignature({});
    const { run_id } = await run(scene, 'quiz', { notes: 'The seal is replaced every 90 days.', count: 1 });
    const { id, share_url } = await api.expect(201, 'POST', '/v1/quiz-results', { run_id, answers: ['90'] });
    expect(await (await fetch(api.url() + share_url)).json()).toMatchObject({
      score: 1,
      questions: [{ answer: '90' }],
    });
    await api.expect(204, 'DELETE', `/v1/quiz-results/${id}/share`);
    expect((await fetch(api.url() + share_url)).status).toBe(404);
  });
}
