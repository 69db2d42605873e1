import { z } from 'zod';
import { CollectionChoice } from './api/search.ts';
import { DeclaredFields, schemaOfFields } from './declared-fields.ts';
import { ToolSettings } from './tool-settings.ts';

export * from './declared-fields.ts';
export * from './tool-settings.ts';

/** The built-in agents that another may hand work to. */
const SPECIALISTS = ['answer', 'report', 'split', 'quiz'];
const DOCUMENT_TOOLS = ['search', 'read'];
const BUILT_IN = [...SPECIALISTS, ...DOCUMENT_TOOLS, 'supervisor', 'web_search', 'finish'];

/** Fields that Shirabe adds to an agent's prompt or output. */
const ADDED_FIELDS = {
  input: ['conversation', 'passages', 'steps_taken', 'objections'],
  output: ['reasoning', 'results', 'unchecked'],
};

const DeclaredAgent = z
  .strictObject({
    description: z.string().min(1).describe('What it is for. A supervisor chooses by this.'),
    instructions: z.string().min(1).describe('How it should work.'),
    input: DeclaredFields.prefault({ task: 'What to do.' }).describe('The fields that it takes.'),
    output: DeclaredFields.prefault({ answer: 'The reply to the user.' }).describe(
      'The fields that it gives.',
    ),
    examples: z
      .array(
        z.strictObject({
          input: z.record(z.string(), z.unknown()),
          output: z.record(z.string(), z.unknown()),
        }),
      )
      .default([])
      .describe('Pairs of `input` and `output`, shown to the model.'),
    tools: z.array(z.string()).default([]).describe('The tools that it may use, by name.'),
    collections: CollectionChoice.optional().describe('Those that its searches look in.'),
    members: z.array(z.string()).default([]).describe('The agents that it may hand work to.'),
    model: z.string().min(1).optional().describe("Another model on the chat model's server."),
    reasoning: z.boolean().default(false).describe('Has it reason before it gives its output.'),
  })
  .superRefine((agent, context) => {
    if (context.issues.length > 0) return;
    for (const side of ['input', 'output'] as const) {
      for (const name of ADDED_FIELDS[side].filter((added) => added in agent[side]))
        context.addIssue({
          code: 'custom',
          path: [side, name],
          message: 'Shirabe uses this name. Choose another',
        });
      for (const [at, example] of agent.examples.entries()) {
        for (const { path, message } of schemaOfFields(agent[side]).safeParse(example[side]).error?.issues ??
          [])
          context.addIssue({ code: 'custom', path: ['examples', at, side, ...path], message });
      }
    }
  });
export type DeclaredAgent = z.infer<typeof DeclaredAgent>;

const AgentLimits = z.strictObject({
  max_steps: z.int().min(1).max(50).default(8).describe('Tool calls and hand-overs in one run.'),
  max_tokens: z.int().min(1).default(60_000).describe("The chat model's input and output in one run."),
});
export type AgentLimits = z.infer<typeof AgentLimits>;

export const agentSettings = {
  tools: ToolSettings.prefault({}).describe('What agents may use outside the documents.'),
  agents: z.record(z.string(), DeclaredAgent).default({}).describe('Agents that need no code, by name.'),
  agent_limits: AgentLimits.prefault({}).describe("The bounds of an agent's run."),
};

type AgentSettings = z.infer<z.ZodObject<typeof agentSettings>>;
type Refuse = (path: string[], message: string) => void;

/** A model picks an action by its name alone, so agents and tools share one set of names. */
function checkNames({ agents, tools }: AgentSettings, refuse: Refuse): void {
  const taken = new Map(BUILT_IN.map((name) => [name, 'a built-in agent or tool']));
  const sections = { agents, 'tools.webhooks': tools.webhooks, 'tools.mcp': tools.mcp };
  for (const [section, entries] of Object.entries(sections)) {
    for (const name of Object.keys(entries)) {
      const owner = taken.get(name);
      if (owner) refuse([section, name], `${owner} has this name. Choose another`);
      if (!/^[a-z][a-z0-9_-]{0,39}$/.test(name))
        refuse(
          [section, name],
          'a name is up to 40 small letters, digits, "-" and "_", and starts with a letter',
        );
      taken.set(name, `${section}.${name}`);
    }
  }
}

function checkReferences({ agents, tools }: AgentSettings, refuse: Refuse): void {
  const servers = Object.keys(tools.mcp);
  const known = [
    ...DOCUMENT_TOOLS,
    ...(tools.web_search ? ['web_search'] : []),
    ...Object.keys(tools.webhooks),
    ...servers,
  ];
  const members = [...SPECIALISTS, ...Object.keys(agents)];
  for (const [name, agent] of Object.entries(agents)) {
    for (const tool of agent.tools) {
      if (known.includes(tool) || servers.some((server) => tool.startsWith(`${server}.`))) continue;
      refuse(
        ['agents', name, 'tools'],
        tool === 'web_search'
          ? 'web_search is off. Configure tools.web_search, or remove it here'
          : `there is no tool "${tool}". There are: ${known.join(', ')}`,
      );
    }
    for (const member of agent.members.filter((one) => !members.includes(one)))
      refuse(['agents', name, 'members'], `"${member}" can't be a member. These can: ${members.join(', ')}`);
  }
}

function checkCycles({ agents }: AgentSettings, refuse: Refuse): void {
  const seen = new Set<string>();
  function visit(name: string, above: string[]): void {
    if (above.includes(name)) {
      const cycle = [...above.slice(above.indexOf(name)), name].join(' → ');
      refuse(['agents', name, 'members'], `they form a cycle (${cycle}). Remove one`);
    }
    if (seen.has(name)) return;
    seen.add(name);
    for (const member of agents[name]?.members ?? []) visit(member, [...above, name]);
  }
  for (const name of Object.keys(agents)) visit(name, []);
}

/** What must hold between `agents` and `tools`. */
export function checkAgentSettings(settings: AgentSettings, context: z.RefinementCtx): void {
  for (const check of [checkNames, checkReferences, checkCycles])
    check(settings, (path, message) => context.addIssue({ code: 'custom', path, message }));
}
