import { ShirabeError, type AgentLimits, type ConfigFile } from '@shirabe/contracts';
import type { Option } from '../../agents/loop/decider.ts';
import { declaredRole, supervisorRole } from '../../agents/loop/declared.ts';
import { planner } from '../../agents/loop/planner.ts';
import { reporter } from '../../agents/loop/reporter.ts';
import { withPlainText, type Role } from '../../agents/loop/role.ts';
import type { NodeContext } from '../node.ts';

/** An agent with a graph of its own, which never pauses. */
export interface Specialist extends Option {
  /** Runs it to its end, and gives its last state. */
  carryOut(input: unknown, context: NodeContext): Promise<unknown>;
}

/** The agents that one graph may involve. */
export interface Team {
  roles: Map<string, Role>;
  specialists: Map<string, Specialist>;
  limits: AgentLimits;
}

export const specialistRoles = new Map<string, Role>([
  ['report', reporter],
  ['split', planner],
]);

/** The supervisor, which has every tool and agent at hand, and the agents of the config file. */
export function leadingRoles({ agents, tools }: ConfigFile, specialists: string[]): Map<string, Role> {
  const outside = [
    ...(tools.web_search ? ['web_search'] : []),
    ...Object.keys(tools.webhooks),
    ...Object.keys(tools.mcp),
  ];
  return new Map([
    ['supervisor', supervisorRole(['search', 'read', ...outside], [...specialists, ...Object.keys(agents)])],
    ...Object.entries(agents).map(([name, agent]) => [name, declaredRole(`agent_${name}`, agent)] as const),
  ]);
}

export function roleOf({ roles }: Team, name: string): Role {
  const role = roles.get(name);
  if (role) return role;
  throw new ShirabeError(
    'not_found',
    `The agent "${name}" is no longer in the config file. Start a new run.`,
  );
}

export function memberOf(team: Team, name: string): Option {
  const specialist = team.specialists.get(name);
  if (specialist) return specialist;
  const { description, input } = roleOf(team, name).signature;
  return { name, description, input: withPlainText(input) };
}
