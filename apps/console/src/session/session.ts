import type { Credentials } from '@shirabe/contracts';
import { stored } from '../stored.ts';

export interface Session extends Omit<Credentials, 'token'> {
  /** The bearer of every request. Null once the gateway has refused it for good. */
  token: string | null;
  /** Tells one sign-in from the next, while its token is renewed. */
  began?: number;
}

/** Null before signing in, and after signing out. */
export const session = stored<Session | null>('session', null);
