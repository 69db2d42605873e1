const MEBIBYTE = 1024 * 1024;

/** What Shirabe accepts. Input past one of these is refused before any work starts. */
export const limits = {
  /** Any request but an upload. It leaves room for the envelope in a 1 MB NATS message. */
  requestBytes: 768 * 1024,
  uploadBytes: 64 * MEBIBYTE,
  documentBytes: 32 * MEBIBYTE,
  documentsPerUpload: 10_000,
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
