import { stored } from '../stored.ts';

export interface Session {
  /** The bearer of every request. Null once the gateway has refused it. */
  token: string | null;
}

/** Null before signing in, and after signing out. */
export const session = stored<Session | null>('session', null);
