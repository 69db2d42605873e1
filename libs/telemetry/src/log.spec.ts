import { expect, test } from '@jest/globals';
import { createLog, type Log } from './log.ts';
import { inTrace, traceFrom, traceIdOf } from './trace.ts';

async function logged(write: (log: Log) => unknown, secrets: string[] = []) {
  const lines = [];
  await write(createLog('info', secrets, { write: (line) => lines.push(JSON.parse(line)) }));
  return lines;
}

test('a line has the ids of the trace and run that it was written in, and only then', async () => {
  const trace = { ...traceFrom(), run_id: 'run-1' };
  const [inside, outside] = await logged(async (log) => {
    await inTrace(trace, () => new Promise(setImmediate).then(() => log.child({ service: 'a' }).info('in')));
    log.info('out');
  });
  expect(inside).toMatchObject({ trace_id: traceIdOf(trace), run_id: 'run-1' });
  expect(Object.keys(outside)).toEqual(['level', 'time', 'msg']);
});

test('an error keeps its code and causes, and loses the row and request that hang on them', async () => {
  const refused = Object.assign(new Error('duplicate key'), {
    code: '23505',
    detail: 'Failing row contains (Zanzibar).',
    config: { headers: { authorization: 'Bearer Zanzibar' } },
  });
  const err = new Error('The write failed', { cause: new AggregateError([refused]) });
  refused.cause = err;
  const [line] = await logged((log) => log.error({ err }, 'Failed'));
  expect(line.err).toMatchObject({
    message: 'The write failed',
    stack: expect.stringContaining('log.spec.ts'),
    cause: { cause: { code: '23505', message: 'duplicate key' } },
  });
  expect(JSON.stringify(line)).not.toContain('Zanzibar');
});

test.each([
  ['postgres://shirabe:p@ss@db:5432/shirabe', 'postgres://[hidden]@db:5432/shirabe'],
  ['nats://token@one:4222,nats://u:p@two', 'nats://[hidden]@one:4222,nats://[hidden]@two'],
  ['postgres://db/a?sslmode=require&password=pw', 'postgres://db/a?sslmode=require&password=[hidden]'],
  ['"https://host/v1?api-key=k1&x=1"', '"https://host/v1?api-key=[hidden]&x=1"'],
  ['The key quo"te\\slash is wrong', 'The key [hidden] is wrong'],
  ['https://host/@scope/name, for a@example.com', 'https://host/@scope/name, for a@example.com'],
])('%s is logged as %s', async (said, shown) => {
  const [line] = await logged((log) => log.warn({ err: new Error(said) }, said), ['quo"te\\slash']);
  expect(line).toMatchObject({ msg: shown, err: { message: shown, stack: expect.stringContaining(shown) } });
});
