import { ShirabeError, type Secret } from '@shirabe/contracts';
import { splitLogin } from '@shirabe/models';
import { Refused } from './guard.ts';
import { reveal, revealEach } from './secrets.ts';

export const REPLY_BYTES = 1024 * 1024;

export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
}

export function endpointOf(
  settings: { url: Secret; headers: Record<string, Secret> },
  section: string,
): Endpoint {
  const address = URL.parse(reveal(settings.url, `${section}.url`));
  if (!address || !/^https?:$/.test(address.protocol))
    throw new ShirabeError(
      'invalid_settings',
      `${section}.url: its variable must hold an http:// or https:// address.`,
    );
  const { url, headers } = splitLogin(address);
  for (const [name, value] of Object.entries(revealEach(settings.headers, `${section}.headers`))) {
    if (!/^[ -~]+$/.test(value))
      throw new ShirabeError(
        'invalid_settings',
        `${section}: the value for ${name} must be ASCII, to fit in a header.`,
      );
    headers[name.toLowerCase()] = value;
  }
  return { url, headers };
}

/** Follows no redirect, which would take text to an address that nobody approved. A body fails past REPLY_BYTES. */
export async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  if (response.status >= 300 && response.status < 400) {
    await response.body?.cancel();
    throw new Refused(
      `it answered ${response.status}, and redirects are not followed. Configure the final address`,
    );
  }
  let bytes = 0;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      bytes += chunk.length;
      if (bytes > REPLY_BYTES) throw new Error('its reply is over 1 MB');
      next.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counted), response);
}
