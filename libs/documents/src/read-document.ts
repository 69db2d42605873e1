import { ShirabeError } from '@shirabe/contracts';
import type { ReadDocument, ReaderOptions } from './document.ts';
import { readerFor } from './formats.ts';

export interface ReadOptions extends ReaderOptions {
  /** Null for the text of a JSON document. */
  fileName: string | null;
}

export async function readDocument(bytes: Uint8Array, options: ReadOptions): Promise<ReadDocument> {
  const read = await readerFor(options.fileName);
  const document = await read(bytes, options);
  if (!/[^\s\p{Cc}\p{Cf}]/u.test(document.text)) {
    throw new ShirabeError('empty_document', 'The document holds no text. Add some, or leave it out.');
  }
  return document;
}
