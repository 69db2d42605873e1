import { Citation, Degradation, parseOrRefuse, Turn } from '@shirabe/contracts';
import { z } from 'zod';
import { parseJson, readText } from './sets/lines.ts';

const Estimate = z.object({ value: z.number(), low: z.number(), high: z.number(), n: z.int() });

const Row = z.object({
  id: z.string(),
  /** The same in every run that asks the same thing, whatever its id or place. */
  key: z.string(),
  started_at: z.iso.datetime(),
  input: z.object({
    question: z.string().optional(),
    history: z.array(Turn).optional(),
    answer: z.string().optional(),
    sources: z.array(z.string()).optional(),
  }),
  expected: z.object({
    documents: z.array(z.string()).optional(),
    answers: z.array(z.string()).optional(),
    answerable: z.boolean().optional(),
    supported: z.boolean().optional(),
  }),
  output: z.object({
    /** The first ten that the search found. */
    documents: z.array(z.string()).optional(),
    /** Of the first that was expected, if it is among them. */
    rank: z.int().optional(),
    status: z.string().optional(),
    answer: z.string().optional(),
    citations: z.array(Citation.pick({ collection: true, document_id: true, quote: true })).optional(),
    collections: z.array(z.string()).optional(),
    trace_id: z.string().optional(),
    thread_id: z.string().optional(),
    supported: z.boolean().optional(),
    objections: z.array(z.string()).optional(),
  }),
  scores: z.record(z.string(), z.number().optional()),
  degraded: z.array(Degradation),
  /** Why it has no scores. */
  error: z.string().nullable(),
});
export type Row = z.infer<typeof Row>;

/** An expected document that matches none, or several. */
const Missing = z.object({ id: z.string(), document: z.string(), candidates: z.array(z.string()) });
export type Missing = z.infer<typeof Missing>;

const Report = z.object({
  format: z.literal(1),
  set: z.string(),
  created_at: z.iso.datetime(),
  version: z.string(),
  /** Those that change what the scores mean. */
  options: z.object({
    search_only: z.boolean(),
    collection: z.string().optional(),
    collections: z.array(z.string()).optional(),
    concurrency: z.int(),
  }),
  metrics: z.record(z.string(), Estimate),
  missing: z.array(Missing),
  notes: z.array(z.string()),
  rows: z.array(Row),
});
export type Report = z.infer<typeof Report>;

export async function readReport(path: string): Promise<Report> {
  const subject = `${path}, as a report that "shirabe eval --out" saved,`;
  return parseOrRefuse(Report, parseJson(await readText(path), subject), `${subject} is faulty`);
}
