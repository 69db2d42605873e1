import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  hasCode,
  toProblem,
  type AskRequest,
  type ResumeRequest,
  type Run,
  type RunEvent,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import pRetry from 'p-retry';
import { renewed, steady } from '../http/call.ts';
import { sendEventStream } from '../http/event-stream.ts';
import { Services } from '../services.ts';

/** A run outlives the replica that started it, so whoever waits for one sits out a restart. */
function patiently<Reply>(ask: (call: Call) => Promise<Reply>, call: Call): Promise<Reply> {
  return pRetry(() => ask(renewed(call)), {
    signal: call.signal,
    shouldRetry: ({ error }) => hasCode(error, 'unavailable'),
    retries: Infinity,
    minTimeout: 200,
    maxTimeout: 1000,
    maxRetryTime: 20_000,
  });
}

function toServerSentEvent({ id, event, data }: RunEvent): string {
  return `id: ${id}\nevent: ${event}\ndata: ${JSON.stringify(data)}\n\n`;
}

@Injectable()
export class RunsService {
  constructor(private readonly services: Services) {}

  async ask(request: AskRequest, call: Call, reply: FastifyReply): Promise<void> {
    await this.respond(await this.start(request, call), request, call, reply);
  }

  start(request: AskRequest, call: Call): Promise<Run> {
    return this.services.router.startRun({ run_id: randomUUID(), request }, steady(call));
  }

  async resume(run_id: string, request: ResumeRequest, call: Call, reply: FastifyReply): Promise<void> {
    const { run, after } = await this.services.router.resumeRun({ run_id, request }, steady(call));
    if (request.stream) await this.#stream(run_id, after, call, reply);
    else if (request.background) await reply.status(202).send(run);
    // A decision stands if its request is dropped: it may be a repeat, and the action may be on its way.
    else await reply.send(await this.#stopped(run, call));
  }

  /** Sends a run that has just started, in the way that its request chose. */
  async respond(
    run: Run,
    { stream, background }: Pick<AskRequest, 'stream' | 'background'>,
    call: Call,
    reply: FastifyReply,
  ): Promise<void> {
    reply.header('location', `/v1/runs/${run.run_id}`);
    if (stream) await this.#stream(run.run_id, 0, call, reply);
    else if (background) await reply.status(202).send(run);
    else await reply.send(await this.ended(run, call));
  }

  async rejoin(run_id: string, after: number, call: Call, reply: FastifyReply): Promise<void> {
    // A missing run is a 404, which can't be said once the stream has begun.
    await this.services.router.getRun({ run_id }, call);
    await this.#stream(run_id, after, call, reply);
  }

  /** The run once it has ended or paused. It is cancelled if the client goes away first. */
  async ended(run: Run, call: Call): Promise<Run> {
    try {
      return await this.#stopped(run, call);
    } catch (error) {
      if (call.signal.aborted) await this.services.router.cancelRun({ run_id: run.run_id }, steady(call));
      throw error;
    }
  }

  async #stopped(run: Run, call: Call): Promise<Run> {
    const { run_id } = run;
    while (run.status === 'running')
      run = await patiently((each) => this.services.router.awaitRun({ run_id }, each), call);
    return run;
  }

  /** A run's events as they come. A quiet run gives an empty batch every few seconds. */
  async *events(run_id: string, after: number, call: Call): AsyncGenerator<RunEvent[]> {
    for (let ended = false; !ended;) {
      const next = await patiently((each) => this.services.router.runEvents({ run_id, after }, each), call);
      yield next.events;
      after = next.events.at(-1)?.id ?? after;
      ended = next.ended;
    }
  }

  /** A dropped stream leaves its run going, so that the client can rejoin it. */
  async #stream(run_id: string, after: number, call: Call, reply: FastifyReply): Promise<void> {
    await sendEventStream(reply, this.#serverSentEvents(run_id, after, call));
  }

  async *#serverSentEvents(run_id: string, after: number, call: Call): AsyncGenerator<string> {
    try {
      for await (const events of this.events(run_id, after, call))
        if (events.length > 0) yield events.map(toServerSentEvent).join('');
    } catch (error) {
      yield `event: error\ndata: ${JSON.stringify(toProblem(error))}\n\n`;
    }
  }
}
