import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { prompts, type Scene } from './scene.ts';
import { step } from './script.ts';

export function commands(scene: Scene) {
  const { deployment } = scene;

  describe('the command line', () => {
    test('start-up and `run` tell of the tools and agents, and `graph` draws a declared one', async () => {
      const { stdout, stderr } = deployment.processOf('up').output;
      expect(stdout + stderr).toContain(`the webhook ticket at ${scene.web.url} (on approval)`);
      expect((await deployment.command('run')).stdout).toMatch(
        /clerk +Files tickets.*\n +Takes problem, count\?/,
      );
      expect((await deployment.command('graph', 'tourist')).stdout).toContain('decide -.-> to_schedule');
    });

    test('`run` takes a file and typed fields, and shows steps apart from the result', async () => {
      scene.script({ agent_schedule: [{ plan: ['Go early.', 'Rest.'] }] });
      const file = join(deployment.home, 'places.txt');
      writeFileSync(file, 'Ryoanji');
      const { stdout, stderr } = await deployment.command('run', 'schedule', '--file', file, '-f', 'days=2');
      expect(stdout).toMatch(/not checked against any source[^]*- Go early\.\n- Rest\./);
      expect(stderr).toContain('· schedule writes');
      expect(prompts(scene, 'agent_schedule')[0]).toContain('<places>\nRyoanji\n</places>\n\n<days>\n2\n');
    });

    test("`run` shows a supervisor's quiz without its answers", async () => {
      const notes = ['Oak', 'Elm', 'Ash', 'Yew'].map(
        (room, at) => `The ${room} room seats ${10 * (at + 1)} people.`,
      );
      scene.script({
        supervisor_step: [step('quiz'), step('finish')],
        supervisor_input: [{ notes: notes.join(' '), count: 1 }],
        supervisor: [{ answer: 'Good luck.' }],
      });
      const { stdout } = await deployment.command('run', 'supervisor', 'Quiz', 'me');
      expect(stdout).toMatch(/── quiz[^]*A\) [^]*D\) [^]*Good luck/);
      for (const note of notes) expect(stdout).not.toContain(note);
    });
  });
}
