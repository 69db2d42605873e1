import { quantileOf } from '@shirabe/cli/scoring';
import { messageOf } from '@shirabe/contracts';
import type { z } from 'zod';

export type Post = <Reply>(path: string, body: object, reply: z.ZodType<Reply>) => Promise<Reply>;

export function poster(url: string, key = ''): Post {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  return async (path, body, reply) => {
    const response = await fetch(new URL(path, url), { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return reply.parse(await response.json());
  };
}

export interface Load {
  /** Of the requests that succeeded. */
  milliseconds: number[];
  errors: number;
  seconds: number;
}

/** Each of the clients sends the next request as soon as its last has ended. */
export async function drive<Item>(
  items: Iterable<Item>,
  clients: number,
  send: (item: Item) => Promise<unknown>,
): Promise<Load> {
  const left = Iterator.from(items);
  const milliseconds: number[] = [];
  let errors = 0;
  async function client(): Promise<void> {
    for (const item of left) {
      const sent = performance.now();
      await send(item).then(
        () => milliseconds.push(performance.now() - sent),
        (error: unknown) => ++errors === 1 && console.error(`The first error: ${messageOf(error)}`),
      );
    }
  }
  const started = performance.now();
  await Promise.all(Array.from({ length: clients }, client));
  return { milliseconds, errors, seconds: (performance.now() - started) / 1000 };
}

export function rounded(value: number, places = 0): number {
  return Number(value.toFixed(places));
}

export function timesOf({ milliseconds, errors }: Load): Record<string, number> {
  const at = (share: number) => rounded(quantileOf(share, milliseconds).value);
  return {
    searches: milliseconds.length,
    errors,
    'median ms': at(0.5),
    'p95 ms': at(0.95),
    'slowest ms': at(1),
  };
}
