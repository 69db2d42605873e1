import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';
import { ShirabeError, type Caller, type Key } from '@shirabe/contracts';

/** Without "#", which parts a user from the front end's subject. */
const USER = /^[!"$-~]{1,200}$/;

/**
 * The user that a shared front end names. The front end vouches for them, so they get a subject under its own, and
 * no role or group that its key lacks. A request that names no user has no groups: a setting left out opens nothing.
 */
export function forwardedCaller({ subject, role, groups }: Key, headers: IncomingHttpHeaders): Caller {
  const user = (headers['x-shirabe-user'] ?? headers['x-openwebui-user-id'])?.toString();
  if (!user) return { subject, role, groups: [] };
  // Behind a front end that fills in no placeholders, everyone would be the one user "{{USER_ID}}".
  if (!USER.test(user) || user.includes('{{')) {
    throw new ShirabeError(
      'invalid_request',
      'The forwarded user must be an id of up to 200 ASCII characters, without spaces, "#" or a placeholder left in it.',
    );
  }
  const named = String(headers['x-shirabe-groups'] ?? '')
    .split(',')
    .map((name) => unescape(name.trim()).normalize('NFC'));
  return { subject: `via:${subject}#${user}`, role, groups: groups.filter((name) => named.includes(name)) };
}
