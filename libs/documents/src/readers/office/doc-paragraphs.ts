// Paragraph properties of a Word 97–2003 file, as [MS-DOC] lays them out in PlcBtePapx and PapxFkp.

export interface ParagraphEnd {
  /** Where the paragraph ends in the WordDocument stream. */
  offset: number;
  /** Word's own styles have fixed numbers in every language: 1 to 9 are the headings. */
  style: number;
  isInTable: boolean;
  endsRow: boolean;
}

const PAGE = 512;
const PLC_BTE_PAPX = 0x102;
const IN_TABLE = Buffer.from([0x16, 0x24, 1]);
const ENDS_ROW = Buffer.from([0x17, 0x24, 1]);

function propertiesAt(page: Buffer, at: number): Buffer {
  if (at === 0) return Buffer.alloc(2);
  const size = page.readUInt8(at);
  return size > 0
    ? page.subarray(at + 1, at + size * 2)
    : page.subarray(at + 2, at + 2 + page.readUInt8(at + 1) * 2);
}

export function* paragraphEnds(stream: Buffer, table: Buffer): Generator<ParagraphEnd> {
  const start = stream.readUInt32LE(PLC_BTE_PAPX);
  const pages = (stream.readUInt32LE(PLC_BTE_PAPX + 4) - 4) / 8;
  for (let index = 0; index < pages; index++) {
    const pageStart = table.readUInt32LE(start + (pages + 1 + index) * 4) * PAGE;
    const page = stream.subarray(pageStart, pageStart + PAGE);
    const count = page.readUInt8(PAGE - 1);
    for (let at = 0; at < count; at++) {
      const properties = propertiesAt(page, page.readUInt8((count + 1) * 4 + at * 13) * 2);
      yield {
        offset: page.readUInt32LE((at + 1) * 4),
        style: properties.readUInt16LE(0),
        isInTable: properties.includes(IN_TABLE, 2),
        endsRow: properties.includes(ENDS_ROW, 2),
      };
    }
  }
}
