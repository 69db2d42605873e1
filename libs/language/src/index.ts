export * from './dictionary.ts';
export * from './language.ts';
export * from './question.ts';
export * from './stop-words.ts';
export * from './terms.ts';
export { readMarkers, withMarkers } from './markers.ts';
export * from './plain-text.ts';
export * from './sentences.ts';
