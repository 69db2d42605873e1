import type { IncomingHttpHeaders } from 'node:http';
import { ShirabeError, type TraceContext } from '@shirabe/contracts';

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

/** What is known of an operation, when it begins or later. */
export interface Report {
  /** For OpenTelemetry. Never the words of a question, an answer or a document. */
  attributes?: Attributes;
  /** Attributes that do hold such words. They are made only if the operator has asked for them. */
  content?: () => Attributes;
  events?: { name: string; attributes: Attributes }[];
  /** For LangSmith, which can be told to hide `outputs`. So `metadata` holds no such words either. */
  outputs?: object;
  metadata?: Record<string, unknown>;
  /** For LangSmith: feedback on the run, by key. */
  scores?: Record<string, number | boolean>;
}

export interface Operation extends Pick<Report, 'attributes' | 'content' | 'metadata'> {
  name: string;
  kind?: 'server' | 'client' | 'consumer';
  /** Those of a request from outside, which may name a trace to continue. */
  headers?: IncomingHttpHeaders;
  /** With it, the operation is also a run in LangSmith, provided that it is inside a run tree. */
  run?: { name: string; type: 'chain' | 'retriever' | 'llm'; inputs: object };
  /**
   * For an operation that outlives its process. Each replica that takes it up gives the same UUID and time,
   * so they all record one span and one run, which the last of them ends. It is the root of a run tree.
   */
  durable?: { id: string; startedAt: number };
}

/** What a user says that a run should have given. */
export interface Correction {
  answer?: string;
  documents?: object[];
}

export interface Recording {
  /** What the operation's children need in order to find it. */
  trace: Partial<TraceContext>;
  end(report: Report, error?: unknown): void;
}

/** OpenTelemetry or LangSmith. Each is chosen by its makers' variables, and never makes an operation wait. */
export interface Tracer {
  record(operation: Operation, parent: TraceContext | undefined): Recording | undefined;
  /** Scores a durable operation that has ended, perhaps in another process. */
  score?(durable: NonNullable<Operation['durable']>, scores: Report['scores'], correction?: Correction): void;
  /** Sends what is left. */
  close(): Promise<void>;
}

/** All that a trace says of an error, because a message may quote a question or a document. A number is an HTTP status. */
export function errorType(error: unknown): string {
  if (error instanceof ShirabeError) return error.code;
  if (typeof error === 'number') return String(error);
  if (!(error instanceof Error)) return '_OTHER';
  return error.name === 'Error' ? error.constructor.name : error.name;
}

/** A refusal, a cancellation or a job that is handed over is not one. */
export function isFault(error: unknown): boolean {
  return error instanceof ShirabeError ? error.status >= 500 : errorType(error) !== 'LeaseLost';
}

/** The tracers of this process, while they run. */
export const tracers = new Set<Tracer>();
