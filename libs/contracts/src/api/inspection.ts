import { z } from 'zod';
import { SentenceGrade } from './grades.ts';
import { StepEvent, Usage } from './runs.ts';

export const RunStep = z
  .object({
    node: z.string(),
    checkpoint_id: z
      .string()
      .describe('Taken as the node finished. A fork from it goes on with the next step.'),
    ms: z
      .number()
      .nullable()
      .describe('Null where it is not known: at the start, and for some steps that waited for approval.'),
    usage: Usage,
    events: z.array(StepEvent).describe('What its stream said meanwhile.'),
    rejected: z
      .array(SentenceGrade)
      .describe('Sentences of its draft that failed their check, and were not sent.'),
  })
  .meta({ id: 'RunStep' });
export type RunStep = z.infer<typeof RunStep>;

export const RunInspection = z
  .object({
    steps: z
      .array(RunStep)
      .describe('Those that have finished, in order. Empty once its checkpoints are pruned.'),
    next: z.array(z.string()).describe('The nodes that it is in, waits in or stopped in.'),
    edges: z
      .array(z.object({ from: z.string(), to: z.string() }))
      .describe("Of the agent's graph as it is today."),
    trace_url: z.string().nullable().describe('Made from the setting `console.trace_url`.'),
  })
  .meta({ id: 'RunInspection' });
export type RunInspection = z.infer<typeof RunInspection>;
