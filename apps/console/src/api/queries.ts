import type { Page } from '@shirabe/contracts';
import {
  QueryClient,
  useInfiniteQuery,
  useQuery,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { session } from '../session/session.ts';
import { api, isPassing, type Query } from './client.ts';

export const queryClient = new QueryClient({
  defaultOptions: {
    // A laptop with no network still reaches its own gateway.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && isPassing(error) },
    mutations: { networkMode: 'always' },
  },
});

// What one user read is never shown to the next.
let began = session.get()?.began;
session.subscribe(() => {
  const current = session.get();
  if (!current?.token || current.began !== began) queryClient.clear();
  began = current?.began;
});

type Options<Reply> = Pick<UseQueryOptions<Reply>, 'enabled' | 'refetchInterval' | 'staleTime'> & {
  query?: Query;
};

/** A GET, cached under its route. */
export function useGet<Reply>(
  route: string,
  { query, ...options }: Options<Reply> = {},
): UseQueryResult<Reply> {
  return useQuery({
    queryKey: query ? [route, query] : [route],
    queryFn: ({ signal }) => api.get<Reply>(route, query, signal),
    ...options,
  });
}

/** A list, as the items of the pages read so far. `<More>` reads the next. */
export function useList<Item>(route: string, query: Query = {}): UseInfiniteQueryResult<Item[]> {
  return useInfiniteQuery({
    queryKey: [route, query, 'pages'],
    queryFn: ({ pageParam, signal }) => api.get<Page<Item>>(route, { ...query, cursor: pageParam }, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}

/** Reads again whatever is cached under routes that start this way. */
export function refresh(prefix: string): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey }) => String(queryKey[0]).startsWith(prefix),
  });
}
