import { unescape } from 'node:querystring';

/** Moves a login out of an address into a header: fetch refuses such an address, with an error that repeats it. */
export function splitLogin(address: string | URL): { url: URL; headers: Record<string, string> } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url, headers: {} };
  const login = unescape(`${url.username}:${url.password}`);
  url.username = url.password = '';
  return { url, headers: { authorization: `Basic ${Buffer.from(login).toString('base64')}` } };
}
