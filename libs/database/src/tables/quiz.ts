export type QuizTables = object;
