import { useLocation } from 'react-router';

/** Of the thread that is open. The router's own parameters turn a "%2F" in an id into a slash. */
export function useThreadId(): string {
  const [, encoded = ''] = /^\/threads\/([^/]+)/.exec(useLocation().pathname) ?? [];
  return new URLSearchParams(`id=${encoded}`).get('id') ?? '';
}
