import type { AuditEntry, Role } from '@shirabe/contracts';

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
  /** What a subject has used in the period that ends at `ends_at`. Any service that calls the chat model adds to it. */
  tallies: { subject: string; kind: 'requests' | 'tokens'; ends_at: number; amount: number };
  audit_entries: Omit<AuditEntry, 'details'> & { details: string };
}
