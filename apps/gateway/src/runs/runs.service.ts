import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { hasCode, toProblem, type AskRequest, type Run, type RunEvent } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import pRetry from 'p-retry';
import { renewed } from '../http/call.ts';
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
    // Starting is never abandoned halfway: a run that no one knows of could not be cancelled.
    const steady = { ...call, signal: new AbortController().signal };
    const run = await this.services.router.startRun({ run_id: randomUUID(), request }, steady);
    const { run_id } = run;
    reply.header('location', `/v1/runs/${run_id}`);
    if (request.stream) return this.#stream(run_id, 0, call, reply);
    if (request.background) return reply.status(202).send(run);
    try {
      await reply.send(await this.#ended(run, call));
    } catch (error) {
      if (call.signal.aborted) await this.services.router.cancelRun({ run_id }, renewed(steady));
      throw error;
    }
  }

  async rejoin(run_id: string, after: number, call: Call, reply: FastifyReply): Promise<void> {
    // A missing run is a 404, which can't be said once the stream has begun.
    await this.services.router.getRun({ run_id }, call);
    await this.#stream(run_id, after, call, reply);
  }

  async #ended(run: Run, call: Call): Promise<Run> {
    const { run_id } = run;
    while (run.status === 'running')
      run = await patiently((each) => this.services.router.awaitRun({ run_id }, each), call);
    return run;
  }

  /** A dropped stream leaves its run going, so that the client can rejoin it. */
  async #stream(run_id: string, after: number, call: Call, reply: FastifyReply): Promise<void> {
    const headers = {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-cache',
      'x-accel-buffering': 'no',
    };
    await reply.headers(headers).send(Readable.from(this.#events(run_id, after, call)));
  }

  async *#events(run_id: string, after: number, call: Call): AsyncGenerator<string> {
    try {
      for (let ended = false; !ended;) {
        const next = await patiently((each) => this.services.router.runEvents({ run_id, after }, each), call);
        yield next.events.length > 0 ? next.events.map(toServerSentEvent).join('') : ': waiting\n\n';
        after = next.events.at(-1)?.id ?? after;
        ended = next.ended;
      }
    } catch (error) {
      yield `event: error\ndata: ${JSON.stringify(toProblem(error))}\n\n`;
    }
  }
}
