import { z } from 'zod';
import { ShirabeError } from './problem.ts';

const roles = ['reader', 'writer', 'admin'] as const;

export const Role = z.enum(roles);
export type Role = z.infer<typeof Role>;

export const Caller = z.object({ subject: z.string(), role: Role, groups: z.array(z.string()) });
export type Caller = z.infer<typeof Caller>;

/** The caller of a service's own upkeep, such as a purge. */
export const systemCaller: Caller = { subject: 'system', role: 'admin', groups: [] };

/** The holder of SHIRABE_ADMIN_KEY. */
export const adminCaller: Caller = { subject: 'admin', role: 'admin', groups: [] };

export function hasRole(caller: Caller, role: Role): boolean {
  return roles.indexOf(caller.role) >= roles.indexOf(role);
}

export function requireRole(caller: Caller, role: Role): void {
  if (!hasRole(caller, role)) {
    throw new ShirabeError(
      'forbidden',
      `This needs the ${role} role, and yours is ${caller.role}. Ask an admin.`,
    );
  }
}
