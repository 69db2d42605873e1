import { readFileSync } from 'node:fs';
import {
  AuthorizationError,
  credsAuthenticator,
  tokenAuthenticator,
  usernamePasswordAuthenticator,
  type Authenticator,
  type NodeConnectionOptions,
} from '@nats-io/transport-node';
import { messageOf, ShirabeError, type Settings } from '@shirabe/contracts';

/** A login given here takes the place of one in the URL. A CA or a certificate makes TLS mandatory. */
export type NatsSecurity = NonNullable<Settings['natsSecurity']>;

function misconfigured(detail: string): ShirabeError {
  return new ShirabeError('invalid_request', detail);
}

function read(path: string, setting: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    // The error's own message quotes the path, which may be the secret itself, given in its place.
    const { code } = error as NodeJS.ErrnoException;
    throw misconfigured(`${setting} must be the path of a file that can be read (${String(code)}).`);
  }
}

function parseServer(text: string): { url: URL; login: NatsSecurity } {
  try {
    const url = new URL(text.includes('://') ? text : `nats://${text}`);
    if (url.pathname.length > 1 || url.search || url.hash || !url.host) throw new URIError();
    const [user, password] = [url.username, url.password].map(decodeURIComponent);
    return { url, login: password ? { user, password } : { token: user } };
  } catch {
    throw misconfigured(
      'SHIRABE_NATS_URL must look like nats://host:4222 or tls://user:password@host:4222, with the password percent-encoded.',
    );
  }
}

function authenticatorOf({ user, password, token, credsFile }: NatsSecurity): Authenticator | undefined {
  // Read at each connection, so that renewed credentials need no restart.
  if (credsFile) return credsAuthenticator(() => read(credsFile, 'SHIRABE_NATS_CREDS'));
  if (user) return usernamePasswordAuthenticator(user, password);
  return token ? tokenAuthenticator(token) : undefined;
}

/** Where to connect and how to log in. The NATS client itself ignores a URL's scheme and login. */
export function natsLogin(
  urls: string,
  security: NatsSecurity,
): Pick<NodeConnectionOptions, 'servers' | 'authenticator' | 'tls'> {
  const servers = urls.split(',').map((text) => parseServer(text.trim()));
  const { user, password, credsFile, caFile, certFile, keyFile } = security;
  if (password && !user) throw misconfigured('SHIRABE_NATS_PASSWORD needs SHIRABE_NATS_USER.');
  if (!certFile !== !keyFile) throw misconfigured('Set SHIRABE_NATS_CERT and SHIRABE_NATS_KEY together.');
  const files = { CREDS: credsFile, CA: caFile, CERT: certFile, KEY: keyFile };
  for (const [name, path] of Object.entries(files)) if (path) read(path, `SHIRABE_NATS_${name}`);

  const needsTls = caFile || certFile || servers.some(({ url }) => url.protocol === 'tls:');
  return {
    servers: servers.map(({ url }) => url.host),
    authenticator: [security, ...servers.map(({ login }) => login)].map(authenticatorOf).find(Boolean),
    tls: needsTls ? { caFile, certFile, keyFile } : undefined,
  };
}

function explain(cause: unknown): string {
  const why = messageOf(cause).trim();
  if (cause instanceof AuthorizationError)
    return `NATS refused the login (${why}). Correct SHIRABE_NATS_USER and SHIRABE_NATS_PASSWORD, SHIRABE_NATS_TOKEN or SHIRABE_NATS_CREDS.`;
  if (why.includes('parse credentials'))
    return 'SHIRABE_NATS_CREDS is not a NATS credentials file. Give the .creds file that nsc wrote.';
  if (/alert.*(certificate|unknown ca)/.test(why))
    return 'NATS wants a client certificate that it trusts. Set SHIRABE_NATS_CERT and SHIRABE_NATS_KEY.';
  if (why.includes('certificate'))
    return `The certificate of NATS is not trusted (${why}). Set SHIRABE_NATS_CA to its CA's file, and use a host name that it covers.`;
  if (why.includes("does not support 'tls'"))
    return 'NATS offers no TLS. Turn it on there, or use nats:// in SHIRABE_NATS_URL with no SHIRABE_NATS_CA or SHIRABE_NATS_CERT.';
  return `NATS can't be reached (${why}). Start it, or correct SHIRABE_NATS_URL.`;
}

export function connectionFailure(cause: unknown): ShirabeError {
  return new ShirabeError('unavailable', explain(cause), { cause });
}
