import { setTimeout } from 'node:timers/promises';
import { hasCode, pageOf, Problem, Run, RunEvent, ShirabeError, type AskRequest } from '@shirabe/contracts';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { z } from 'zod';
import type { CliSettings } from '../settings/settings.ts';
import { openConnection, type Connection } from './connection.ts';
import { request, unreachable } from './request.ts';

const RECONNECTS = 20;

/** A path whose parts stay parts, whatever they hold. */
export function path(pieces: TemplateStringsArray, ...names: string[]): string {
  return String.raw({ raw: pieces }, ...names.map(encodeURIComponent));
}

/** The gateway's API, for commands. */
export class Client {
  /** When this command hosts the services, whether its requests wait for the embedding model to load. */
  needsModel = true;
  #connection: Promise<Connection> | undefined;

  constructor(
    private readonly settings: CliSettings,
    readonly signal: AbortSignal,
  ) {}

  async json<Reply>(reply: z.ZodType<Reply>, method: string, route: string, body?: unknown): Promise<Reply> {
    const response = await this.send(method, route, body);
    const text = await response.text().catch((error: unknown) => {
      this.signal.throwIfAborted();
      throw unreachable(new URL(response.url).origin, error);
    });
    return reply.parse(JSON.parse(text));
  }

  async all<Item>(item: z.ZodType<Item>, route: string, query = ''): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      const page: { items: Item[]; next_cursor: string | null } = await this.json(
        pageOf(item),
        'GET',
        `${route}?limit=200&cursor=${cursor}${query}`,
      );
      items.push(...page.items);
      cursor = page.next_cursor;
    }
    return items;
  }

  /** Starts a run at any route that makes one, and doesn't wait for it. */
  begin(route: string, body: object): Promise<Run> {
    return this.json(Run, 'POST', route, { ...body, background: true });
  }

  async ask(request: AskRequest, onEvent: (event: RunEvent) => void): Promise<Run> {
    return this.follow((await this.begin('/v1/ask', request)).run_id, 0, onEvent);
  }

  /** Streams a run's events until it ends or pauses. An interruption cancels the run, and a dropped stream is rejoined. */
  async follow(run_id: string, after: number, onEvent: (event: RunEvent) => void): Promise<Run> {
    for (let drops = 0; ; drops++) {
      try {
        const { body } = await this.send('GET', path`/v1/runs/${run_id}/events`, undefined, {
          headers: { 'last-event-id': String(after) },
        });
        for await (const { id, event, data } of body
          ?.pipeThrough(new TextDecoderStream())
          .pipeThrough(new EventSourceParserStream()) ?? []) {
          if (event === 'error') throw new ShirabeError(Problem.parse(JSON.parse(data)));
          const parsed = RunEvent.parse({ id: Number(id), event, data: JSON.parse(data) as unknown });
          after = parsed.id;
          onEvent(parsed);
          if (parsed.event === 'run') return parsed.data;
        }
        throw new Error('The stream ended before the run did.');
      } catch (error) {
        if (this.signal.aborted)
          await this.send('POST', path`/v1/runs/${run_id}/cancel`, undefined, {
            signal: AbortSignal.timeout(3000),
          });
        if (this.signal.aborted || error instanceof ShirabeError || drops === 3) throw error;
      }
    }
  }

  /** The folder's host may be another command, which leaves when it is done. This one then takes over. */
  async send(
    method: string,
    route: string,
    body?: unknown,
    init: { headers?: Record<string, string>; signal?: AbortSignal } = {},
  ): Promise<Response> {
    for (let attempt = 1; ; attempt++) {
      const connection = await (this.#connection ??= openConnection(this.settings, this.signal));
      if (this.needsModel) await connection.modelSettled;
      try {
        return await request(connection, method, route, body, { signal: this.signal, ...init });
      } catch (error) {
        const isHostGone = hasCode(error, 'unavailable') && error.cause !== undefined && !this.settings.url;
        if (!isHostGone || attempt === RECONNECTS) throw error;
        await this.close();
        await setTimeout(50 * attempt);
      }
    }
  }

  async close(): Promise<void> {
    const connection = await this.#connection?.catch(() => undefined);
    this.#connection = undefined;
    await connection?.close();
  }
}

export async function withClient<Result>(
  settings: CliSettings,
  signal: AbortSignal,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = new Client(settings, signal);
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}
