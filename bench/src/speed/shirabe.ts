import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { SearchReply, type Degradation, type Hit } from '@shirabe/contracts';
import { megabytesOf, withHost, type Settings } from '../ingestion-commands.ts';
import { poster, type Post } from './load.ts';

export interface Shirabe {
  url: string;
  /** With the admin key. */
  post: Post;
  megabytes(): Promise<number>;
}

/** A language that the model lacks is how things are. Anything else would make the figures mean something else. */
export function refuseDegraded(degraded: Degradation[]): void {
  const fault = degraded.find(({ code }) => code !== 'unsupported_language');
  if (fault) throw new Error(fault.detail);
}

export async function search(
  post: Post,
  request: { query: string; collections?: string[]; k?: number },
): Promise<Hit[]> {
  const { hits, degraded } = await post('/v1/search', request, SearchReply);
  refuseDegraded(degraded);
  return hits;
}

/** Runs `use` on `shirabe up`, once its model has loaded and the indexes of these collections are whole. */
export function withShirabe<Result>(
  { home, collections, settings }: { home: string; collections: string[]; settings?: Settings },
  use: (shirabe: Shirabe) => Promise<Result>,
): Promise<Result> {
  return withHost({ SHIRABE_HOME: home, ...settings }, async (host) => {
    const read = async (name: string) => (await readFile(join(home, name), 'utf8')).trim();
    const url = await read('host.url');
    const post = poster(url, await read('admin.key'));
    for (;;) {
      const { degraded } = await post(
        '/v1/search',
        { query: 'ready', collections: [...new Set(collections)] },
        SearchReply,
      );
      if (degraded.every(({ code }) => code !== 'filling' && code !== 'loading')) break;
      await setTimeout(2000);
    }
    return use({ url, post, megabytes: () => megabytesOf(host) });
  });
}
