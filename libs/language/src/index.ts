export * from './language.ts';
export * from './question.ts';
export * from './stop-words.ts';
export * from './terms.ts';
