import { ShirabeError } from '@shirabe/contracts';
import BufferReader from 'word-extractor/lib/buffer-reader.js';
import WordOleExtractor, { type WordDocument } from 'word-extractor/lib/word-ole-extractor.js';
import { buildDocument, type Block } from '../../blocks.ts';
import type { ReadDocument } from '../../document.ts';
import { isData } from '../../header.ts';
import { paragraphEnds, type ParagraphEnd } from './doc-paragraphs.ts';
import { runningBlocks } from './running.ts';
import { asBuffer, corrupt, encrypted, expectKind } from './signature.ts';

// Unicode's noncharacters, which no text holds, stand for the ends of paragraphs that the library would flatten.
const HEADING_END = 0xfdd0;
const CELL_END = '\ufde0';
const ROW_END = '\ufde1';
const CELL_BREAK = '\ufde2';
const ENDED = /([^\n\ufdd1-\ufdd9\ufde1]*)([\n\ufdd1-\ufdd9\ufde1]|$)/g;

const WORD_97 = 0xc0;
const IS_ENCRYPTED = 0x100;

function markOf(
  character: string | undefined,
  { style, isInTable, endsRow }: ParagraphEnd,
): string | undefined {
  if (character === '\x07') return endsRow ? ROW_END : CELL_END;
  if (character !== '\r') return undefined;
  if (isInTable) return CELL_BREAK;
  return style >= 1 && style <= 9 ? String.fromCharCode(HEADING_END + style) : undefined;
}

class Extractor extends WordOleExtractor {
  protected override extractWordDocument(compound: unknown, stream: Buffer): Promise<WordDocument> {
    if (stream.readUInt16LE(2) < WORD_97)
      throw new ShirabeError(
        'unsupported_format',
        'It is from Word 95 or earlier. Open it and save it as .docx.',
      );
    if (stream.readUInt16LE(10) & IS_ENCRYPTED) throw encrypted();
    return super.extractWordDocument(compound, stream);
  }

  protected override writeParagraphProperties(stream: Buffer, table: Buffer): void {
    const ends = new Map([...paragraphEnds(stream, table)].map((end) => [end.offset, end]));
    for (const piece of this._pieces) {
      // eslint-disable-next-line no-control-regex
      piece.text = piece.text.replace(/[\r\x07\v]/g, (character, at: number) => {
        if (character === '\v') return ' ';
        const end = ends.get(piece.startFilePos + (at + 1) * piece.bpc);
        return (end && markOf(character, end)) ?? character;
      });
    }
  }
}

function blocksOf(story: string): Block[] {
  const blocks: Block[] = [];
  const text = story.replaceAll(CELL_BREAK, ' ').replaceAll('\u001e', '-');
  for (const [, content = '', end = ''] of text.matchAll(ENDED)) {
    const last = blocks.at(-1);
    const level = end.charCodeAt(0) - HEADING_END;
    if (end === ROW_END) {
      const cells = content.split(CELL_END).slice(0, -1);
      if (last?.kind === 'table') last.rows.push(cells);
      else
        blocks.push(
          isData(cells)
            ? { kind: 'table', header: [], rows: [cells] }
            : { kind: 'table', header: cells, rows: [] },
        );
    } else {
      const plain = content.replaceAll(CELL_END, ' ');
      blocks.push(level > 0 ? { kind: 'heading', level, text: plain } : { kind: 'paragraph', text: plain });
    }
  }
  return blocks;
}

export async function read(bytes: Uint8Array): Promise<ReadDocument> {
  expectKind(bytes, 'doc');
  const document = await new Extractor()
    .extract(new BufferReader(asBuffer(bytes)))
    .catch((error: unknown) => {
      throw error instanceof ShirabeError ? error : corrupt('its text cannot be found', error);
    });
  const options = { filterUnicode: false, includeHeadersAndFooters: false } as const;
  const stories = [
    document.getBody(options),
    document.getTextboxes(options),
    document.getFootnotes(options),
    document.getEndnotes(options),
  ];
  const running = blocksOf(document.getHeaders(options)).flatMap((block) =>
    block.kind === 'table'
      ? [block.header, ...block.rows].map((cells) => cells.join(' '))
      : 'text' in block
        ? block.text
        : [],
  );
  return buildDocument([...stories.flatMap(blocksOf), ...runningBlocks(running)]);
}
