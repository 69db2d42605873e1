import { hash, randomBytes, randomUUID } from 'node:crypto';
import {
  adminCaller,
  ShirabeError,
  type Caller,
  type Credentials,
  type SignInLink,
} from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import { LINK_DIGEST, newSecret } from '../keys/keys.ts';

// A link is a row among the keys that no bearer matches. Using it turns that row into a key with a new secret,
// so what stays in a terminal or a browser's history opens nothing, and the admin key never leaves its file.

const LINK_MS = 3_600_000;
const SESSION_MS = 7 * 86_400_000;
const ID_PREFIX = 'console-';

const digestOf = (code: string): string => LINK_DIGEST + hash('sha256', code);
const fromNow = (ms: number): string => new Date(Date.now() + ms).toISOString();

export async function createLink(db: Database, { subject }: Caller): Promise<SignInLink> {
  // Another admin would become the owner of this subject's threads.
  if (subject !== adminCaller.subject)
    throw new ShirabeError(
      'forbidden',
      'Only the admin key makes sign-in links. Open the console, and sign in with your own key.',
    );
  const code = randomBytes(16).toString('base64url');
  const expires_at = fromNow(LINK_MS);
  await db
    .insertInto('api_keys')
    .values({
      id: ID_PREFIX + randomUUID(),
      digest: digestOf(code),
      name: 'Local admin',
      role: 'admin',
      groups: '[]',
      subject,
      forwards_users: 0,
      expires_at,
      created_at: fromNow(0),
    })
    .execute();
  // After the "#", which browsers send to no server and put in no Referer.
  return { path: `/#/sign-in/${code}`, expires_at };
}

export async function redeemLink(db: Database, code: string): Promise<Credentials> {
  const token = newSecret();
  const key = await db
    .updateTable('api_keys')
    .set({ digest: hash('sha256', token), expires_at: fromNow(SESSION_MS), created_at: fromNow(0) })
    .where('digest', '=', digestOf(code))
    .where('expires_at', '>', fromNow(0))
    .returning('id')
    .executeTakeFirst();
  if (key) return { token, key_id: key.id };
  throw new ShirabeError(
    'unauthorized',
    'This link has been used, or has expired. "shirabe console" prints a new one.',
  );
}

export async function pruneLinks(db: Database): Promise<void> {
  await db
    .deleteFrom('api_keys')
    .where('id', 'like', `${ID_PREFIX}%`)
    .where('expires_at', '<', fromNow(0))
    .execute();
}
