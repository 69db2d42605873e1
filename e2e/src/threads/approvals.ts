import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { describeWith, eventually } from '@shirabe/testing';
import { withKey } from '../access/callers.ts';
import { resume, run, type Scene } from '../agents/scene.ts';
import { step } from '../agents/script.ts';
import { documentPath, serverSentEvents } from '../harness/api.ts';
import { tablesHolding } from './tables.ts';

/** util-linux's, which gives a command a terminal. */
const script = { command: 'script', install: 'apt-get install bsdutils' };
const launcher = fileURLToPath(new URL('../../../bin/shirabe', import.meta.url));

export function approvals(scene: Scene) {
  const { deployment } = scene;
  const { api } = deployment;
  const bodies = () => scene.web.requests.map(({ body }) => JSON.parse(body).text);
  const clerk = (...steps) =>
    scene.script({ agent_clerk_step: [...steps, step('finish')], agent_clerk: [{ answer: 'Filed.' }] });
  const waiting = (text: string) => (clerk(step('ticket', text)), run(scene, 'clerk', { task: 'File it' }));

  test('after kill -9, a waiting run still waits, and an action that was on its way is asked about', async () => {
    const paused = await waiting('waits');
    scene.web.instead = () => undefined;
    clerk(step('pager', 'on its way'));
    const { run_id } = await api.expect(202, 'POST', '/v1/agents/clerk/runs', {
      input: { task: 'Page' },
      background: true,
    });
    await eventually(() => expect(bodies()).toEqual(['on its way']));
    await deployment.stop('router-agent', 'SIGKILL');
    scene.web.instead = undefined;
    await deployment.resume('router-agent');

    const body = { pending_id: paused.pending.id, decision: 'approve', stream: true };
    const events = await Array.fromAsync(
      serverSentEvents(await api.fetch('POST', `/v1/runs/${paused.run_id}/resume`, body)),
    );
    expect(events.at(-1).data.status).toBe('completed');
    expect(events.map(({ data }) => data.node)).not.toContain('approval');

    const unsure = await api.ended(run_id);
    expect(unsure.pending).toMatchObject({
      tool: 'pager',
      input: { text: 'on its way' },
      outcome_unknown: true,
    });
    expect((await deployment.command('resume', run_id, '--approve')).stderr).toContain(
      'may have been carried out',
    );
    expect(bodies()).toEqual(['on its way', 'waits']);
    expect((await resume(scene, unsure, 'approve')).status).toBe('completed');
    expect(bodies()).toEqual(['on its way', 'waits', 'on its way']);
  });

  test('an action drawn from a document is withheld and refused once that is closed, and erased with it', async () => {
    await api.add('research', [{ id: 'door', text: 'The door code is bilby.', groups: ['lab'] }]);
    const member = await withKey(api, 'reader', { subject: 'ann', groups: ['lab'] });
    const leaver = await withKey(api, 'reader', { subject: 'ann' });
    clerk(step('search', 'door code'), step('ticket', 'It is bilby'));
    const { run_id, pending } = await member.expect(200, 'POST', '/v1/agents/clerk/runs', {
      input: { task: 'Pass on the door code' },
    });
    expect(pending.input).toEqual({ text: 'It is bilby' });

    expect((await leaver.get(`/v1/runs/${run_id}`)).pending).toMatchObject({ id: pending.id, input: null });
    await leaver.expect(409, 'POST', `/v1/runs/${run_id}/resume`, {
      pending_id: pending.id,
      decision: 'approve',
    });
    await api.expect(204, 'DELETE', documentPath('research', 'door'));
    await eventually(() => expect(tablesHolding(deployment.home, 'bilby')).toEqual([]));
    expect(await member.get(`/v1/runs/${run_id}`)).toMatchObject({ status: 'cancelled', pending: null });
    expect(bodies()).toEqual([]);
  });

  describeWith(script, 'in a terminal', () => {
    test('`resume` shows all that would be sent, and asks until an edit fits', async () => {
      const { run_id } = await waiting('pay \u202eevil');
      const child = spawn('script', ['-qec', `'${launcher}' resume ${run_id}`, '/dev/null'], {
        env: { PATH: process.env.PATH, HOME: process.env.HOME, TERM: 'xterm', ...deployment.env },
      });
      let shown = '';
      child.stdout.setEncoding('utf8').on('data', (text) => (shown += text));
      const type = async (after: RegExp, line: string) => {
        await eventually(() => expect(shown).toMatch(after));
        shown = '';
        // Ctrl-U clears the draft.
        child.stdin.write(`\x15${line}\r`);
      };
      const closed = once(child, 'close');
      await type(/To +.*127\.0\.0\.1[^]*"pay \\u202eevil"[^]*\[a\]pprove/, 'e');
      await type(/Send instead/, '{"text":5}');
      await type(/Nothing was sent.*text[^]*\[a\]pprove/, 'e');
      await type(/Send instead/, '{"text":"pay"}');
      expect(await closed).toEqual([0, null]);
      expect(shown).toContain('Filed.');
      expect(bodies()).toEqual(['pay']);
    });
  });
}
