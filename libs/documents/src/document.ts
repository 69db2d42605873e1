import type { Metadata } from '@shirabe/contracts';
import type { Span } from '@shirabe/language';

/** Every passage below a heading repeats it. */
export const LONGEST_HEADING = 200;

/** A block of code, from its opening fence to its closing one. */
export interface Fence extends Span {
  /** The backticks or tildes that open it. */
  mark: string;
}

/** A Markdown table: a line for the header, a rule, then a line for each row. */
export interface Table extends Span {
  /** Where the line after the rule starts. */
  bodyStart: number;
  /** Each row's number in its sheet. A table that has them ends its section. */
  rowNumbers?: number[];
}

/** Where a stretch stands in its file. Pages and slides count from 1. */
export interface Place {
  page?: number;
  slide?: number;
  sheet?: string;
}

/** A stretch of a document that no passage leaves. */
export interface Section extends Span {
  /** Where its own heading ends; `start` if it has none. */
  bodyStart: number;
  /** The headings above it, outermost first, as plain text. */
  headings: string[];
  place: Place;
  fences: Fence[];
  tables: Table[];
}

/** Something in a file that was left out, though the rest was read. */
export interface Warning {
  code: string;
  detail: string;
}

export interface ReadDocument {
  /** NFC, with LF line ends and no BOM or NUL. Every offset counts into it. */
  text: string;
  title: string | null;
  metadata: Metadata;
  /** In order, and together the whole text. */
  sections: Section[];
  warnings: Warning[];
  /** For each line of the text, the line of the file that it comes from. Only formats read by line have them. */
  lines?: number[];
  /** Set when the whole text is code or data, in which nothing is Markdown. */
  isCode?: boolean;
}

export interface ReaderOptions {
  /** A WHATWG label, for formats that don't declare their own encoding. */
  encoding?: string;
  /** The file's extension in lower case, with the dot. A file known by its name has that of its kind. */
  extension?: string;
}

/** Reads one format. Each is a file in readers/, and formats.ts picks it by the file's extension. */
export type Reader = (bytes: Uint8Array, options: ReaderOptions) => ReadDocument | Promise<ReadDocument>;
