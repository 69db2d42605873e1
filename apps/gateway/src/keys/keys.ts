import { hash, randomBytes, randomUUID } from 'node:crypto';
import {
  Groups,
  requireRole,
  ShirabeError,
  type Caller,
  type IssuedKey,
  type Key,
  type NewKey,
  type Page,
  type PageQuery,
} from '@shirabe/contracts';
import { readTimeCursor, timeKey, toPage, type Database, type Tables } from '@shirabe/database';

/** Lets people and secret scanners tell a key when they see one. */
const KEY_PREFIX = 'shb_';

/** Starts the digest of a sign-in link, which is not a key until it is used. */
export const LINK_DIGEST = 'link:';

export function newSecret(): string {
  return KEY_PREFIX + randomBytes(32).toString('base64url');
}

/** For text that is kept, such as a path in which someone gave a key for its id. */
export function withoutKeys(text: string): string {
  return text.replace(new RegExp(`${KEY_PREFIX}[\\w-]{20,}`, 'g'), '[key]');
}

function toKey({ digest, groups, forwards_users, ...row }: Tables['api_keys']): Key {
  return { ...row, groups: Groups.parse(JSON.parse(groups)), forwards_users: forwards_users === 1 };
}

export function hasExpired({ expires_at }: Pick<Key, 'expires_at'>): boolean {
  return expires_at !== null && Date.parse(expires_at) <= Date.now();
}

export async function createKey(db: Database, caller: Caller, request: NewKey): Promise<IssuedKey> {
  requireRole(caller, 'admin');
  const id = randomUUID();
  const key = newSecret();
  const row: Tables['api_keys'] = {
    id,
    digest: hash('sha256', key),
    name: request.name,
    role: request.role,
    groups: JSON.stringify([...new Set(request.groups)]),
    subject: request.subject ?? `key:${id}`,
    forwards_users: request.forwards_users ? 1 : 0,
    expires_at: request.expires_at ?? null,
    created_at: new Date().toISOString(),
  };
  if (hasExpired(row))
    throw new ShirabeError('invalid_request', 'expires_at: has passed. Give a time to come, or none.');
  await db.insertInto('api_keys').values(row).execute();
  return { ...toKey(row), key };
}

export async function listKeys(
  db: Database,
  caller: Caller,
  { cursor, limit }: PageQuery,
): Promise<Page<Key>> {
  requireRole(caller, 'admin');
  const before = readTimeCursor(cursor);
  const rows = await db
    .selectFrom('api_keys')
    .selectAll()
    .where('digest', 'not like', `${LINK_DIGEST}%`)
    .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(before.created_at, before.id)))
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(limit + 1)
    .execute();
  return toPage(rows.map(toKey), limit, timeKey);
}

export async function revokeKey(db: Database, caller: Caller, id: string): Promise<void> {
  requireRole(caller, 'admin');
  const { numDeletedRows } = await db.deleteFrom('api_keys').where('id', '=', id).executeTakeFirstOrThrow();
  if (numDeletedRows === 0n)
    throw new ShirabeError('not_found', 'There is no key with that id. "shirabe keys" lists the ids.');
}

/** Read anew for every request, so that a revocation holds on every replica as soon as it is acknowledged. */
export async function findKey(db: Database, key: string): Promise<Key | undefined> {
  const row = await db
    .selectFrom('api_keys')
    .selectAll()
    .where('digest', '=', hash('sha256', key))
    .executeTakeFirst();
  return row && toKey(row);
}
