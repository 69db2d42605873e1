import { ShirabeError } from '@shirabe/contracts';
import type { GitOptions } from './git.ts';

export interface Login {
  username?: string;
  token?: string;
}

/** A git URL, with its credentials set apart. */
export interface Remote {
  /** Safe to store and show. */
  url: string;
  /** Its page, if its host were a forge. */
  web?: URL;
  name: string;
  login: Login;
}

const SCP_LIKE = /^(?:\w[\w.-]*@)?(\w[\w.-]+):(?!:)(.+)$/;
const SCHEMES = ['https:', 'http:', 'ssh:', 'git:', 'file:'];
/** A user name that stands alone and is this long is a token, as in GitHub's https://TOKEN@host. */
const TOKEN_LENGTH = 20;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function describe(url: string, origin: string | undefined, path: string, login: Login = {}): Remote {
  const project = path.replace(/^\/+/, '').replace(/\/?\.git\/?$|\/$/, '');
  const web = origin === undefined ? null : URL.parse(`${origin}/${project}`);
  return { url, web: web ?? undefined, name: decoded(project.split('/').at(-1) ?? ''), login };
}

/** Undefined for what is no URL, such as a path. */
export function parseRemote(address: string): Remote | undefined {
  if (!/^[a-z][a-z\d+.-]*:\/\//i.test(address)) {
    const [, host, path] = SCP_LIKE.exec(address) ?? [];
    return host && path && !path.includes('@') ? describe(address, `https://${host}`, path) : undefined;
  }
  const url = URL.parse(address);
  // The address is not repeated: what is wrong with it may be its password.
  if (!url || !SCHEMES.includes(url.protocol) || url.hash || url.search || isMisread(url))
    throw new ShirabeError(
      'invalid_request',
      'The source is not a git URL that Shirabe takes. Give an https, ssh or file URL with no "?" or "#", a branch with --branch, and a password in SHIRABE_GIT_TOKEN.',
    );

  const isHttp = url.protocol.startsWith('http');
  const [username, token] = [decoded(url.username) || undefined, decoded(url.password) || undefined];
  const login = !token && (username?.length ?? 0) >= TOKEN_LENGTH ? { token: username } : { username, token };
  url.password = '';
  if (isHttp) url.username = '';
  const origin = isHttp ? url.origin : url.protocol === 'file:' ? undefined : `https://${url.hostname}`;
  return describe(url.href.replace(/\/$/, ''), origin, url.pathname, isHttp ? login : {});
}

/** A "/" in a password makes the rest of it part of the path. */
function isMisread({ protocol, pathname }: URL): boolean {
  return protocol !== 'file:' && pathname.includes('@');
}

/** Reads the login from the environment, so that it is in no file and no process's arguments. */
const HELPER = `!f() { test "$1" = get && printf 'username=%s\\npassword=%s\\n' "$SHIRABE_GIT_USERNAME" "$SHIRABE_GIT_TOKEN"; }; f`;

/** How git logs in to a remote: with the URL's credentials, or else the given ones, or else by its own means. */
export function loginOptions({ url, login }: Remote, given: Login): Omit<GitOptions, 'signal'> {
  const username = login.username ?? given.username;
  const token = login.token ?? given.token;
  if (!url.startsWith('http')) return {};
  const scope = `credential.${new URL(url).origin}`;
  if (!token) return { config: username ? [`${scope}.username=${username}`] : [] };
  return {
    // The user's own helpers are cleared, as git would hand them the token to store.
    config: ['credential.helper=', `${scope}.helper=${HELPER}`],
    env: { SHIRABE_GIT_USERNAME: username ?? 'x-access-token', SHIRABE_GIT_TOKEN: token },
    secrets: [token],
  };
}
