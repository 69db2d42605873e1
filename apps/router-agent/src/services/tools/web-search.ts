import type { WebSearchSettings } from '@shirabe/contracts';
import { z } from 'zod';
import type { Guard } from './guard.ts';
import { boundedFetch, endpointOf } from './http.ts';
import { reveal } from './secrets.ts';
import type { Tool } from './tool.ts';

export const WEB_SEARCH = 'web_search';
/** Tavily refuses a longer one. */
export const WEB_QUERY_CHARACTERS = 400;
const SNIPPET_CHARACTERS = 1500;
const TITLE_CHARACTERS = 200;

/** What a search engine tells of a page. The page itself is never fetched. */
export interface WebPage {
  url: string;
  title: string;
  text: string;
  found_at: string;
}

export type WebSearch = Tool<{ query: string }, WebPage[]>;

// Both providers name these fields alike.
const Reply = z.object({
  results: z.array(z.unknown()),
  unresponsive_engines: z.array(z.unknown()).default([]),
});
const Result = z.object({
  url: z.url({ protocol: /^https?$/, normalize: true }).max(2000),
  title: z.string().catch(''),
  content: z.string().trim().min(1),
});

const providers = {
  searxng: {
    body: (query: string) => new URLSearchParams({ q: query, format: 'json' }).toString(),
    type: 'application/x-www-form-urlencoded',
    remedies: new Map([
      [403, 'Add json to search.formats in its settings.yml'],
      [429, 'Let this address past its limiter'],
    ]),
  },
  tavily: {
    body: (query: string, results: number) => JSON.stringify({ query, max_results: results }),
    type: 'application/json',
    remedies: new Map([[401, 'Check tools.web_search.api_key']]),
  },
};

export function webSearch(settings: WebSearchSettings, guard: Guard): WebSearch {
  const { body, type, remedies } = providers[settings.provider];
  const key = settings.api_key && reveal(settings.api_key, 'tools.web_search.api_key');
  const { url, headers } = endpointOf(
    { url: settings.url, headers: { 'content-type': type, ...(key && { authorization: `Bearer ${key}` }) } },
    'tools.web_search',
  );
  url.pathname = url.pathname.replace(/(?:\/search)?\/?$/, '/search');

  async function search(query: string, signal: AbortSignal): Promise<WebPage[]> {
    const response = await boundedFetch(url, {
      method: 'POST',
      headers,
      body: body(query, settings.results),
      signal,
    });
    if (!response.ok) {
      await response.body?.cancel();
      const remedy = remedies.get(response.status) ?? 'Check tools.web_search, and the service and its quota';
      throw new Error(`it answered ${response.status}. ${remedy}`);
    }
    const reply = Reply.safeParse(await response.json()).data;
    if (!reply) throw new Error('its reply holds no results. Check tools.web_search.url');
    // SearXNG answers 200 even then.
    if (reply.results.length === 0 && reply.unresponsive_engines.length > 0)
      throw new Error('it found nothing, and some of its engines did not respond. See its log');
    return reply.results
      .flatMap((result) => Result.safeParse(result).data ?? [])
      .slice(0, settings.results)
      .map((result) => ({
        url: guard.text(result.url),
        title: guard.text(result.title || result.url, TITLE_CHARACTERS),
        text: guard.text(result.content, SNIPPET_CHARACTERS),
        found_at: new Date().toISOString(),
      }));
  }

  return {
    name: WEB_SEARCH,
    description: 'Searches the web. The input is a query.',
    input: z.strictObject({ query: z.string().trim().min(1).max(WEB_QUERY_CHARACTERS) }),
    destination: url.origin,
    address: url.href,
    approved: settings.approved,
    repeatable: true,
    run: ({ query }, { signal }) =>
      guard.ask(`The web search at ${url.origin}`, signal, (bounded) => search(query, bounded)),
  };
}
