import type { Role } from '@shirabe/contracts';

export interface GatewayTables {
  api_keys: {
    id: string;
    /** SHA-256 of the key. Keys are random, so a slow hash would add nothing. */
    digest: string;
    name: string;
    role: Role;
    groups: string;
    subject: string;
    forwards_users: 0 | 1;
    expires_at: string | null;
    created_at: string;
  };
}
