export type { ReadDocument, Section, Warning } from './document.ts';
export * from './estimate-tokens.ts';
export * from './excerpt.ts';
export { hasKnownFormat, isSupported, supportedExtensions } from './kinds.ts';
export * from './passages.ts';
export * from './read-document.ts';
export { decodeText } from './decode.ts';
