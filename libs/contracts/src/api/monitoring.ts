import { z } from 'zod';
import { label, Time } from './fields.ts';
import { RunStatus } from './runs.ts';

export const PartHealth = z.object({
  kind: z.enum(['database', 'vector_store', 'embedding', 'reranking', 'entailment', 'chat']),
  status: z
    .enum(['ready', 'loading', 'unavailable', 'off', 'configured'])
    .describe('A chat model is only ever `configured` or `off`, as trying it would spend tokens.'),
  detail: z.string().nullable().describe('What it is, or why it is not ready.'),
});
export type PartHealth = z.infer<typeof PartHealth>;

export const Backlog = z.object({ queued: z.int(), running: z.int() });
export type Backlog = z.infer<typeof Backlog>;

export const ServiceHealth = z
  .object({
    name: z.string().describe('`gateway`, `router`, `evaluator`, or `rag.` and the name of a RAG service.'),
    status: z.enum(['ok', 'degraded', 'down']).describe('`degraded` works without one of its parts.'),
    detail: z.string().nullable().describe('Why it is down.'),
    parts: z.array(PartHealth),
    jobs: Backlog.nullable().describe('Null if it is down, or has no jobs of its own.'),
  })
  .meta({ id: 'ServiceHealth', description: 'As one of its replicas reports it.' });
export type ServiceHealth = z.infer<typeof ServiceHealth>;

export const Health = z
  .object({ version: z.string(), services: z.array(ServiceHealth) })
  .meta({ id: 'Health' });
export type Health = z.infer<typeof Health>;

export const StatisticsQuery = z.object({
  agent: label(200).default('answer').describe('`answer` is plain questions.'),
  step: z.enum(['hour', 'day']).default('day'),
  periods: z.coerce.number().int().min(1).max(168).default(14),
  until: Time.optional().describe(
    'Where the last period ends, such as your next midnight. Left out, the end of this hour or day in UTC.',
  ),
});
export type StatisticsQuery = z.infer<typeof StatisticsQuery>;

/** Latencies are taken from a period's newest runs, up to this many. */
export const LATENCY_SAMPLE = 1000;

const Figures = z.object({
  outcomes: z.record(RunStatus, z.int()),
  latency_ms: z
    .object({ p50: z.int(), p95: z.int() })
    .nullable()
    .describe('From the request to the end, of runs that neither failed nor were cancelled.'),
});

export const Statistics = z
  .object({
    periods: z.array(Figures.extend({ start: z.string() })).describe('Oldest first.'),
    total: Figures,
  })
  .meta({ id: 'Statistics', description: "Everyone's runs, by when they began." });
export type Statistics = z.infer<typeof Statistics>;
