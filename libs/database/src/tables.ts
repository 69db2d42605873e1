import type { Kysely } from 'kysely';
import type { EvaluatorTables } from './tables/evaluator.ts';
import type { GatewayTables } from './tables/gateway.ts';
import type { QuizTables } from './tables/quiz.ts';
import type { RagTables } from './tables/rag.ts';
import type { ReleaseTables } from './tables/releases.ts';
import type { RouterTables } from './tables/router.ts';
import type { SharedTables } from './tables/shared.ts';

/** Times that people see are ISO 8601 text in UTC, which sorts. Leases are milliseconds. JSON is kept as text. */
export type Tables = SharedTables &
  GatewayTables &
  RagTables &
  RouterTables &
  QuizTables &
  EvaluatorTables &
  ReleaseTables;

/** A connection, or a transaction on it. */
export type Database = Kysely<Tables>;
