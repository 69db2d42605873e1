import type { Me, Role } from '@shirabe/contracts';
import { createContext, use } from 'react';

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe() needs a route inside SignedIn.');
  return me;
}

const RANK: Record<Role, number> = { reader: 0, writer: 1, admin: 2 };

/** For what to show. The gateway decides what is allowed. */
export function useHasRole(): (role: Role) => boolean {
  const me = useMe();
  return (role) => RANK[me.role] >= RANK[role];
}
