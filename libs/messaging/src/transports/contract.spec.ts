import { once } from 'node:events';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { Logger } from '@nestjs/common';
import { message, MESSAGE_VERSION, ShirabeError } from '@shirabe/contracts';
import { createLog, traceFrom } from '@shirabe/telemetry';
import { describeWith, natsServer, startNats } from '@shirabe/testing';
import { firstValueFrom, toArray } from 'rxjs';
import { z } from 'zod';
import { connect } from '../client.ts';
import { Endpoint } from '../endpoint.ts';
import { subjectOf } from '../frames.ts';
import { inProcessTransport } from './in-process.ts';
import { natsTransport } from './nats.ts';

Logger.overrideLogger(false);

const messages = { work: message(z.object({ text: z.string() }), z.unknown()) };
const caller = { subject: 'ana', role: 'reader', groups: ['lab'] };

function contract(open) {
  let transport;
  let cleanUps;

  async function listen(server) {
    await new Promise((resolve) => server.listen(resolve));
    // A NATS subscription is not in force until the server has seen it.
    await server.natsClient?.flush();
    cleanUps.push(() => server.close());
    return server;
  }
  function serve(work) {
    const server = transport.createServer();
    new Endpoint('test', messages, { work }).bind(server, createLog('silent'));
    return listen(server);
  }
  const send = (input, call = {}) =>
    connect(transport, 'test', messages).work(input, {
      caller,
      deadline: Date.now() + 30_000,
      trace: traceFrom(),
      signal: new AbortController().signal,
      ...call,
    });

  beforeEach(async () => {
    cleanUps = [];
    transport = await open(cleanUps);
    cleanUps.push(() => transport.close());
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  test('the caller, the deadline and the trace arrive with the message', async () => {
    await serve(async (input, { caller, deadline, trace }) => ({ input, caller, deadline, trace }));
    const call = { deadline: Date.now() + 30_000, trace: traceFrom() };
    expect(await send({ text: '調べ' }, call)).toEqual({ input: { text: '調べ' }, caller, ...call });
  });

  test('an error crosses with its code and cause', async () => {
    await serve(({ text }) =>
      Promise.reject(
        text === 'known' ? new ShirabeError('not_found', 'No such pump.') : new Error('Disk full'),
      ),
    );
    await expect(send({ text: 'known' })).rejects.toMatchObject({
      code: 'not_found',
      status: 404,
      message: 'No such pump.',
    });
    await expect(send({ text: 'other' })).rejects.toMatchObject({
      code: 'internal',
      message: expect.stringContaining('Disk full'),
    });
    await expect(send({ text: 7 })).rejects.toMatchObject({
      code: 'invalid_request',
      message: expect.stringContaining('text'),
    });
  });

  test('a reply over 1 MB arrives whole, and a request that large is refused', async () => {
    const large = '語😀"'.repeat(300_001);
    await serve(async () => large);
    expect((await send({ text: '' })) === large).toBe(true);
    await expect(send({ text: large })).rejects.toMatchObject({ code: 'too_large' });
  });

  test('with no service listening, the call fails as unavailable', async () => {
    await expect(send({ text: '' })).rejects.toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining('no replica'),
    });
  });

  test('one of two replicas handles each message', async () => {
    let handled = 0;
    for (const replica of [1, 2]) await serve(async () => (handled++, replica));
    for (let sent = 0; sent < 10; sent++) await send({ text: '' });
    expect(handled).toBe(10);
  });

  test('cancelling a call stops its handler', async () => {
    const started = Promise.withResolvers();
    await serve((_, { signal }) => (started.resolve(signal), new Promise(() => undefined)));
    const controller = new AbortController();
    const reply = send({ text: '' }, { signal: controller.signal }).catch((error) => error);
    const handlerSignal = await started.promise;
    const stopped = once(handlerSignal, 'abort');
    controller.abort(new Error('Changed my mind'));
    await stopped;
    expect((await reply).message).toBe('Changed my mind');
    expect(handlerSignal.reason.code).toBe('cancelled');
  });

  test('a handler that outlasts the deadline fails the call', async () => {
    await serve(() => new Promise(() => undefined));
    await expect(send({ text: '' }, { deadline: Date.now() + 200 })).rejects.toMatchObject({
      code: 'deadline_exceeded',
    });
  });

  test('a message that a replica takes and never answers is sent again', async () => {
    const silent = transport.createServer();
    const taken = Promise.withResolvers();
    const released = Promise.withResolvers();
    silent.addHandler(subjectOf('test', 'work'), () => (taken.resolve(), released.promise));
    await listen(silent);
    const reply = send({ text: '' });
    await taken.promise;
    const closed = silent.close();
    await serve(async () => 'from the other replica');
    expect(await reply).toBe('from the other replica');
    released.resolve();
    await closed;
  });

  test('a closing replica finishes what it has taken', async () => {
    const started = Promise.withResolvers();
    const finish = Promise.withResolvers();
    const server = await serve(() => (started.resolve(), finish.promise));
    const reply = send({ text: '' });
    await started.promise;
    const closed = server.close();
    finish.resolve('done');
    expect(await reply).toBe('done');
    await closed;
  });

  test('a message from a newer version is refused, not misread', async () => {
    await serve(async () => 'handled');
    const envelope = {
      version: MESSAGE_VERSION + 1,
      id: 'a',
      caller,
      deadline: Date.now() + 30_000,
      trace: traceFrom(),
      input: { text: '' },
    };
    const frames = await firstValueFrom(transport.send(subjectOf('test', 'work'), envelope).pipe(toArray()));
    expect(frames.at(-1)).toMatchObject({
      problem: { code: 'unavailable', detail: expect.stringContaining('Upgrade') },
    });
  });
}

describe('the in-process transport', () => contract(inProcessTransport));

describeWith(natsServer, 'the NATS transport', () =>
  contract(async (cleanUps) => {
    const nats = await startNats();
    cleanUps.push(nats.stop);
    return natsTransport(nats.url);
  }),
);
