import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { adminCaller, ShirabeError, type Caller, type Key } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { findKey, hasExpired } from '../keys/keys.ts';
import { forwardedCaller } from './forwarded.ts';
import type { Oidc } from './oidc.ts';

export interface Identity {
  caller: Caller;
  /** The stored key that the request came with. */
  key?: Key;
}

export type Identify = (headers: IncomingHttpHeaders) => Promise<Identity>;

function refusal(cause: string): ShirabeError {
  return new ShirabeError(
    'unauthorized',
    `${cause} An admin makes keys with "shirabe keys create". The admin key is SHIRABE_ADMIN_KEY, or else the file admin.key in the data folder.`,
  );
}

/** Tells who sent a request, or throws `unauthorized`. */
export function identifier(db: Database, adminKey: string, oidc?: Oidc): Identify {
  const adminDigest = hash('sha256', adminKey, 'buffer');
  return async (headers) => {
    const bearer = /^Bearer +(\S.*)$/i.exec(headers.authorization ?? '')?.[1];
    if (bearer === undefined) throw refusal('Send a key as "Authorization: Bearer KEY".');
    if (timingSafeEqual(hash('sha256', bearer, 'buffer'), adminDigest)) return { caller: adminCaller };
    if (oidc && bearer.split('.').length === 3) return { caller: await oidc.callerOf(bearer) };
    const key = await findKey(db, bearer);
    if (!key) throw refusal('The key is not valid, or was revoked.');
    if (hasExpired(key)) throw refusal('The key has expired.');
    const { subject, role, groups } = key;
    return { caller: key.forwards_users ? forwardedCaller(key, headers) : { subject, role, groups }, key };
  };
}
