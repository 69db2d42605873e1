import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { estimateChatTokens } from '@shirabe/models';
import Sqlite from 'better-sqlite3';
import { QUESTION, QUOTE } from '../suite/corpus.ts';
import { codes, GARDEN, prompts, resume, run, type Scene } from './scene.ts';
import { numberOf, step } from './script.ts';
import { cited, retries } from './specialists.ts';

function checkpointsOf({ deployment }: Scene, runId: string) {
  const db = new Sqlite(join(deployment.home, 'shirabe.db'), { readonly: true });
  const rows = ['checkpoint from checkpoints', 'value from checkpoint_writes'].flatMap((state) =>
    db.prepare(`select ${state} where run_id = ?`).all(runId),
  );
  db.close();
  return rows.flatMap(Object.values).join();
}

export function supervision(scene: Scene) {
  const { api } = scene.deployment;

  describe('the supervisor', () => {
    test('hands work to specialists, takes their results back, and keeps passages out of its checkpoints', async () => {
      scene.script({
        supervisor_step: [
          step('answer', QUESTION),
          step('split', 'Plan it'),
          step('quiz', 'One'),
          step('finish'),
        ],
        supervisor_input: [
          { title: 'Document the retries', description: null },
          { notes: null, topic: 'falconry', document: null, count: 1, difficulty: null },
        ],
        text: [QUOTE],
        split: [{ subtasks: [{ title: 'Draft a page', description: 'Write it.' }] }],
        supervisor: [
          (prompt) => ({
            answer: `Failed charges are retried five times ${numberOf(prompt, 'is retried')}.`,
          }),
        ],
      });
      const done = await run(scene, 'supervisor', {
        task: 'Say how often charges are retried, plan its docs, and quiz me.',
      });
      expect(done).toMatchObject({
        status: 'completed',
        answer: 'Failed charges are retried five times [1].',
        grade: { supported: true },
        usage: { model_calls: scene.chat.requests.length },
      });
      expect(done.output.results).toMatchObject([
        { agent: 'answer', answer: QUOTE },
        { agent: 'split', output: { subtasks: [{ title: 'Draft a page' }] } },
        { agent: 'quiz', answer: expect.stringContaining('too little material') },
      ]);
      expect(prompts(scene, 'supervisor')[0]).toContain('Draft a page');
      await api.expectRealCitations(done);
      expect(checkpointsOf(scene, done.run_id)).toContain('retried five times');
      expect(checkpointsOf(scene, done.run_id)).not.toMatch(/retried 5 times|The wait starts/);
    });

    test('checks a statement of the documents that has no citation, and marks what is its own', async () => {
      scene.script({
        supervisor_step: [step('search', QUESTION), step('finish')],
        supervisor: [
          { answer: 'A failed charge is retried 9 times. The wait doubles after each attempt. Ask me more.' },
        ],
      });
      const done = await run(scene, 'supervisor', QUESTION);
      expect(done.output).toMatchObject({
        answer: 'The wait doubles after each attempt [1]. Ask me more.',
        unchecked: ['Ask me more.'],
      });
      expect(done.answer).toMatch(/^_Only the sentences that end in a citation were checked/);
      expect(done.grade).toBeNull();
    });

    test('is sent back when it was given passages and cites none', async () => {
      scene.script({
        supervisor_step: [step('search', QUESTION), step('finish')],
        supervisor: [{ answer: '5' }, (prompt) => ({ answer: retries(prompt) })],
      });
      expect((await run(scene, 'supervisor', QUESTION)).answer).toBe(QUOTE);
    });

    test("finds nothing that its caller may not read, and can't cite what it never found", async () => {
      await api.add('research', [{ id: 'merger', text: 'The merger closes in May.', groups: ['board'] }]);
      const { key } = await api.expect(201, 'POST', '/v1/keys', { name: 'reader', role: 'reader' });
      scene.script({
        supervisor_step: [step('search', 'When does the merger close?'), step('finish')],
        supervisor: [{ answer: 'It closes in June [1].' }],
      });
      const headers = { authorization: `Bearer ${key}` };
      const reply = await api.fetch(
        'POST',
        '/v1/agents/supervisor/runs',
        { input: 'Merger date' },
        { headers },
      );
      expect(await reply.json()).toMatchObject({ status: 'abstained', answer: "The documents don't say." });
      expect(scene.chat.requests.map(({ prompt }) => prompt).join()).not.toContain('in May');
    });

    test('ends at the limit on steps with the best so far, and stops a model that repeats itself', async () => {
      let count = 0;
      const supervisor = [(prompt) => ({ answer: retries(prompt) })];
      scene.script({
        supervisor_step: [() => step('search', `failed charge retried ${++count}`)],
        supervisor,
      });
      const bounded = await run(scene, 'supervisor', QUESTION);
      expect([bounded.status, bounded.answer, bounded.queries.length]).toEqual(['completed', QUOTE, 12]);
      expect(codes(bounded)).toContain('max_steps');

      scene.script({ supervisor_step: [step('search', QUESTION)], supervisor });
      expect((await run(scene, 'supervisor', QUESTION)).usage.model_calls).toBe(3);
    });

    test('ends at the limit on tokens with quotes', async () => {
      scene.script({ supervisor_step: [step('search', QUESTION)] }, 29_900);
      const done = await run(scene, 'supervisor', QUESTION);
      expect(done).toMatchObject({ status: 'completed', answer: QUOTE, usage: { model_calls: 1 } });
      expect(codes(done)).toContain('max_tokens');
    });

    const quizMe = (count: number) => ({
      supervisor_step: [step('quiz', 'One'), step('finish')],
      supervisor_input: [
        {
          notes: 'The seal is replaced every 90 days.',
          topic: null,
          document: null,
          count,
          difficulty: null,
        },
      ],
      supervisor: [{ answer: 'Here it is.' }],
    });

    test("holds a specialist to the run's limit on tokens", async () => {
      scene.script({ ...quizMe(1), quiz_writer: [{ questions: [] }] }, 10_000);
      const done = await run(scene, 'supervisor', 'Quiz me');
      expect(prompts(scene, 'quiz_writer')).toHaveLength(1);
      expect([done.status, codes(done).at(-1)]).toEqual(['completed', 'max_tokens']);
      expect(done.output.results[0].output.questions).toHaveLength(1);
    });

    test("has a quiz made that can be scored, and whose link never shows the model's notes", async () => {
      scene.script(quizMe(1));
      const { run_id } = await run(scene, 'supervisor', 'Quiz me');
      const result = await api.expect(201, 'POST', '/v1/quiz-results', { run_id, answers: ['90'] });
      expect(result.questions).toMatchObject([{ correct: true }]);
      expect(await api.get(result.share_url)).toMatchObject({ score: 1, questions: null });
    });

    test('sees the earlier turns of its thread, within the budget of a prompt', async () => {
      scene.script({ supervisor: [{ answer: 'Noted, Ada.' }] });
      const { thread_id } = await run(scene, 'supervisor', `I am Ada. ${'I like trains. '.repeat(500)}`);
      await run(scene, 'supervisor', 'Who am I?', { thread_id });
      expect(prompts(scene, 'supervisor')[1]).toMatch(/user: I am Ada.*\nassistant: .*Noted, Ada/);
      expect(Math.max(...scene.chat.requests.map(({ prompt }) => estimateChatTokens(prompt)))).toBeLessThan(
        3000,
      );
    });
  });

  describe('an agent from the config file', () => {
    const filing = () =>
      scene.script({
        agent_clerk_step: [step('ticket', 'File it')],
        agent_clerk_input: [{ title: 'Disk full', urgent: null }],
        agent_clerk: [{ reasoning: 'Hm.', priority: 'high', summary: 'Handled.' }],
      });

    test('pauses before a webhook, sends what its owner edited once, and names the server that is down', async () => {
      filing();
      const paused = await run(scene, 'clerk', { problem: 'The disk is full', count: 2 });
      expect(paused).toMatchObject({
        status: 'interrupted',
        pending: { tool: 'ticket', input: { title: 'Disk full' } },
      });
      expect(scene.web.requests).toEqual([]);

      const done = await resume(scene, paused, 'edit', { title: 'Disk 3 full' });
      expect(scene.web.requests).toMatchObject([{ body: '{"title":"Disk 3 full"}' }]);
      expect(done.output).toEqual({ priority: 'high', summary: 'Handled.', unchecked: ['Handled.'] });
      expect(done.degraded).toMatchObject([{ component: 'mcp.gone', code: 'unavailable' }]);
      expect(prompts(scene, 'agent_clerk')[0]).toMatch(/Disk 3 full.*OPS-7/);
      expect(scene.chat.requests.map(({ body }) => body.model)).not.toContain('scripted');
      expect(JSON.stringify([paused, done, scene.deployment.processOf('up').output])).not.toContain(
        'private-path',
      );
    });

    test('is told of a rejection, and is not offered that tool again', async () => {
      filing();
      const paused = await run(scene, 'clerk', 'The disk is full');
      scene.script({ agent_clerk: [{ priority: 'low', summary: 'Not filed.' }] });
      expect((await resume(scene, paused, 'reject')).status).toBe('completed');
      expect(scene.web.requests).toEqual([]);
      expect(prompts(scene, 'agent_clerk')[0]).toContain('the user rejected it');
      expect(prompts(scene, 'agent_clerk_step').at(-1)).not.toContain('ticket: ');
    });

    test('is told that an outcome is unknown, and is not offered that tool again', async () => {
      filing();
      scene.web.instead = (response) => response.writeHead(504).end();
      const unsure = await resume(scene, await run(scene, 'clerk', 'The disk is full'), 'approve');
      scene.script({ agent_clerk: [{ priority: 'low', summary: 'Perhaps filed.' }] });
      expect(codes(await resume(scene, unsure, 'reject'))).toContain('outcome_unknown');
      expect(prompts(scene, 'agent_clerk')[0]).toMatch(/\): It was sent before.*unknown/);
      expect(prompts(scene, 'agent_clerk_step').at(-1)).not.toContain('ticket: ');
    });

    test('says what it did outside when the model then fails and quotes stand in', async () => {
      scene.script({
        supervisor_step: [step('search', QUESTION), step('rooms.book'), step('finish')],
        supervisor_input: [{ room: 'Oak', people: 3, note: null }],
      });
      const done = await run(scene, 'supervisor', QUESTION);
      expect(done).toMatchObject({ status: 'completed', answer: QUOTE });
      expect(done.degraded).toContainEqual(
        expect.objectContaining({ component: 'rooms.book', code: 'carried_out' }),
      );
    });

    test("uses an MCP server's tool that the operator approved, without a pause", async () => {
      scene.script({
        agent_clerk_step: [step('rooms.book'), step('finish')],
        agent_clerk_input: [{ room: 'Oak', people: 3, note: null }],
        agent_clerk: [{ priority: 'low', summary: 'Booked.' }],
      });
      expect((await run(scene, 'clerk', 'We need a room')).status).toBe('completed');
      expect(prompts(scene, 'agent_clerk')[0]).toContain('Done: Booked Oak.');
    });
  });

  test('the tourist example plans a trip with its four members, citing the web', async () => {
    const stones = (prompt: string) => cited(prompt, 'The rock garden at Ryoanji has fifteen stones');
    scene.script({
      agent_tourist_step: [
        ...['general', 'trip', 'schedule', 'task'].map((member) => step(member, 'Kyoto')),
        step('finish'),
      ],
      agent_tourist_input: [{ places: 'Ryoanji', days: 1 }],
      agent_general: [{ answer: 'Autumn is mild.' }],
      agent_trip_step: [step('web_search', 'Kyoto gardens'), step('finish')],
      agent_trip: [(prompt) => ({ places: [stones(prompt)] })],
      agent_schedule: [{ plan: ['Go early.'] }],
      agent_task: [{ tasks: ['Book a hotel.'] }],
      agent_tourist: [(prompt) => ({ answer: `- ${stones(prompt)}\n- Book a hotel.` })],
    });
    const paused = await run(scene, 'tourist', 'A day in Kyoto');
    expect(paused.pending).toMatchObject({ tool: 'web_search', input: { query: 'Kyoto gardens' } });
    const done = await resume(scene, paused, 'approve');
    expect(done.output.answer).toBe('- The rock garden at Ryoanji has fifteen stones [1].\n- Book a hotel.');
    expect(done.citations).toMatchObject([{ kind: 'web', url: GARDEN.url }]);
    expect(done.output.results.map(({ agent }) => agent)).toEqual(['general', 'trip', 'schedule', 'task']);
    expect(prompts(scene, 'agent_tourist')[0]).toMatch(/Autumn is mild[^]*Go early[^]*Book a hotel/);
    expect(prompts(scene, 'agent_tourist_step')[0]).toContain('"reasoning"');
  });
}
