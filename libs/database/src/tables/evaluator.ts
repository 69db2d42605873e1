export type EvaluatorTables = object;
