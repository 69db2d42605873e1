import { ShirabeError } from './problem.ts';

const MEBIBYTE = 1024 * 1024;

/** What Shirabe accepts. Input past one of these is refused as soon as that can be told. */
export const limits = {
  /** Any request but an upload. It leaves room for the envelope in a 1 MB NATS message. */
  requestBytes: 768 * 1024,
  /** Of arrays and objects in a JSON body. */
  bodyDepth: 64,
  /** A chat client sends its whole conversation each time. */
  chatBytes: 16 * MEBIBYTE,
  uploadBytes: 128 * MEBIBYTE,
  documentBytes: 100 * MEBIBYTE,
  /** What the parts of an Office file that hold text may inflate to. Its pictures are never unpacked. */
  unpackedBytes: 512 * MEBIBYTE,
  /** Of a PDF, or the slides of a presentation. */
  pages: 10_000,
  /** The text extracted from one document. */
  textCharacters: 50_000_000,
  /** For one document, from when its own reading starts. */
  parseSeconds: 300,
  /** The resident memory of a process that reads documents. */
  parserMemoryBytes: 2048 * MEBIBYTE,
  documentsPerUpload: 10_000,
  documentIdCharacters: 1_000,
  questionCharacters: 8_000,
  historyTurns: 200,
  hits: 100,
  pageSize: 200,
  metadataBytes: 16 * 1024,
  metadataDepth: 8,
  answerCharacters: 20_000,
} as const;

/** A size in bytes as people read it, for messages that name a limit. */
export function formatBytes(bytes: number): string {
  return bytes >= MEBIBYTE ? `${Math.round(bytes / MEBIBYTE)} MB` : `${Math.round(bytes / 1024)} KB`;
}

const figure = (count: number): string => count.toLocaleString('en');

export function checkPages(count: number, unit: 'pages' | 'slides'): void {
  if (count <= limits.pages) return;
  throw new ShirabeError(
    'too_large',
    `It has ${figure(count)} ${unit}, and the limit is ${figure(limits.pages)}. Split it.`,
  );
}

/** A small file can expand to any amount of text, so readers call this as they go. */
export function checkText(characters: number): void {
  if (characters <= limits.textCharacters) return;
  throw new ShirabeError(
    'too_large',
    `Its text is over the limit of ${figure(limits.textCharacters)} characters. Split it.`,
  );
}
