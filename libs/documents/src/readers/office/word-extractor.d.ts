// The parts of word-extractor 1.0 that doc.ts builds on. Its entry point hides paragraph styles and encryption.
declare module 'word-extractor/lib/word-ole-extractor.js' {
  type Story = (options: { filterUnicode: false; includeHeadersAndFooters?: boolean }) => string;

  export interface WordDocument {
    getBody: Story;
    getFootnotes: Story;
    /** With the footers. */
    getHeaders: Story;
    getEndnotes: Story;
    getTextboxes: Story;
  }

  export default class WordOleExtractor {
    /** The text, in stretches of the WordDocument stream. `bpc` is bytes per character. */
    protected _pieces: { text: string; startFilePos: number; endFilePos: number; bpc: number }[];
    extract(reader: object): Promise<WordDocument>;
    protected extractWordDocument(compound: unknown, stream: Buffer): Promise<WordDocument>;
    protected writeParagraphProperties(stream: Buffer, table: Buffer): void;
  }
}

declare module 'word-extractor/lib/buffer-reader.js' {
  const BufferReader: new (buffer: Buffer) => object;
  export default BufferReader;
}
