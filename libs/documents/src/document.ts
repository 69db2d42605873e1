import type { Metadata } from '@shirabe/contracts';
import type { Span } from '@shirabe/language';

/** A block of code, from its opening fence to its closing one. */
export interface Fence extends Span {
  /** The backticks or tildes that open it. */
  mark: string;
}

/** A stretch of a document that no passage leaves. */
export interface Section extends Span {
  /** Where its own heading ends; `start` if it has none. */
  bodyStart: number;
  /** The headings above it, outermost first, as plain text. */
  headings: string[];
  page: number | null;
  fences: Fence[];
}

export interface ReadDocument {
  /** NFC, with LF line ends and no BOM or NUL. Every offset counts into it. */
  text: string;
  title: string | null;
  metadata: Metadata;
  /** In order, and together the whole text. */
  sections: Section[];
}

export interface ReaderOptions {
  /** A WHATWG label, for formats that don't declare their own encoding. */
  encoding?: string;
}

/** Reads one format. Each is a file in readers/, and formats.ts picks it by the file's extension. */
export type Reader = (bytes: Uint8Array, options: ReaderOptions) => ReadDocument | Promise<ReadDocument>;
