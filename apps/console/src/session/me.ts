import type { Me, Role } from '@shirabe/contracts';
import { decodeJwt } from 'jose/jwt/decode';
import { createContext, use } from 'react';
import { session } from './session.ts';

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe() needs a route inside SignedIn.');
  return me;
}

/** An OIDC subject is an opaque id, while its token often has a name. */
export function nameOf({ key, subject }: Me): string {
  const token = session.get()?.token;
  if (key || !token || !subject.startsWith('oidc:')) return key?.name ?? subject;
  const { name, preferred_username, email, sub } = decodeJwt(token);
  return [name, preferred_username, email, sub].find((one) => typeof one === 'string') ?? subject;
}

const RANK: Record<Role, number> = { reader: 0, writer: 1, admin: 2 };

/** For what to show. The gateway decides what is allowed. */
export function useHasRole(): (role: Role) => boolean {
  const me = useMe();
  return (role) => RANK[me.role] >= RANK[role];
}
