import { checkPages } from '@shirabe/contracts';
import { buildDocument, type Block } from '../../blocks.ts';
import type { ReadDocument } from '../../document.ts';
import { withArchive, type Archive, type Link } from './archive.ts';
import { figureBlocks, paragraphText, textIn } from './drawing.ts';
import { corrupt } from './signature.ts';
import { statedTitle } from './title.ts';
import { all, first, isOn, type XmlElement } from './xml.ts';

/** Placeholders that the program fills. */
const AUTOMATIC = new Set(['sldNum', 'dt', 'sldImg']);
/** Shapes whose tops are within about a line of each other are read as a row. In EMU, 12,700 to a point. */
const ROW_HEIGHT = 200_000;

function roleOf(shape: XmlElement): string | undefined {
  const placeholder = first(shape, 'ph');
  return placeholder && (placeholder.attributes.type ?? 'body');
}

/** Shapes are stored from back to front, which is the order to read them only in a layout's placeholders. */
function shapesOf(group: XmlElement | undefined): XmlElement[] {
  const shapes = all(group, 'sp', 'grpSp', 'graphicFrame').map((shape) => {
    const { x = 0, y = 0 } = first(first(shape, 'xfrm'), 'off')?.attributes ?? {};
    return { shape, x: Number(x), row: Math.round(Number(y) / ROW_HEIGHT) };
  });
  return shapes
    .sort((a, b) => a.row - b.row || a.x - b.x)
    .flatMap(({ shape }) => (shape.name === 'grpSp' ? shapesOf(shape) : [shape]))
    .filter((shape) => !AUTOMATIC.has(roleOf(shape) ?? ''));
}

function shapeText(shape: XmlElement): string {
  const paragraphs = all(shape, 'p').filter(paragraphText);
  const isList = roleOf(shape) === 'body' && paragraphs.length > 1;
  const counts: number[] = [];
  const lines = paragraphs.map((paragraph) => {
    const level = Math.min(Number(first(paragraph, 'pPr')?.attributes.lvl) || 0, 8);
    const numbering = first(paragraph, 'buAutoNum');
    counts.length = level + 1;
    counts[level] = numbering ? (counts[level] || Number(numbering.attributes.startAt ?? 1) - 1) + 1 : 0;
    const hasBullet = first(paragraph, 'buChar') ?? (isList && !first(paragraph, 'buNone'));
    const mark = numbering ? `${counts[level]}. ` : hasBullet ? '- ' : '';
    return (mark && '  '.repeat(level)) + mark + paragraphText(paragraph);
  });
  return lines.join('\n');
}

function tableBlock(table: XmlElement): Block {
  const grid: string[][] = [];
  for (const row of all(table, 'tr')) {
    const above = grid.at(-1);
    // A cell that spans rows is repeated, so that each row stands alone.
    grid.push(
      all(row, 'tc').map((cell, at) => (isOn(cell.attributes.vMerge) ? (above?.[at] ?? '') : textIn(cell))),
    );
  }
  const [header = [], ...rows] = grid;
  return rows.length > 0 ? { kind: 'table', header, rows } : { kind: 'table', header: [], rows: grid };
}

async function shapeBlocks(archive: Archive, links: Link[], shape: XmlElement): Promise<Block[]> {
  if (shape.name === 'sp') return [{ kind: 'paragraph', text: shapeText(shape) }];
  const table = first(shape, 'tbl');
  if (table) return [tableBlock(table)];
  const id = first(shape, 'chart')?.attributes['r:id'] ?? first(shape, 'relIds')?.attributes.dm;
  return figureBlocks(
    archive,
    links.find((link) => link.id === id),
  );
}

/** A header or footer is read only where it first appears. `seen` holds those so far. */
async function slideBlocks(archive: Archive, path: string, seen: Set<string>): Promise<Block[]> {
  function shapesOn(page: XmlElement | undefined): XmlElement[] {
    const own: XmlElement[] = [];
    const running: XmlElement[] = [];
    for (const shape of shapesOf(first(page, 'spTree'))) {
      if (!/^(?:ftr|hdr)$/.test(roleOf(shape) ?? '')) own.push(shape);
      else if (!seen.has(textIn(shape))) {
        seen.add(textIn(shape));
        running.push(shape);
      }
    }
    return own.concat(running);
  }
  const shapes = shapesOn(await archive.xml(path));
  const links = await archive.links(path);
  const title = shapes.find((shape) => /^(?:title|ctrTitle)$/.test(roleOf(shape) ?? ''));
  const parts: Block[][] = [[{ kind: 'heading', level: 1, text: textIn(title) }]];
  for (const shape of shapes) if (shape !== title) parts.push(await shapeBlocks(archive, links, shape));
  const notes = shapesOn(await archive.linked(links, 'notesSlide'));
  return [...parts.flat(), ...notes.map((shape): Block => ({ kind: 'paragraph', text: textIn(shape) }))];
}

export function read(bytes: Uint8Array): Promise<ReadDocument> {
  return withArchive(bytes, 'pptx', async ({ archive, main, links, title }) => {
    const paths = new Map(links.map(({ id, path }) => [id, path]));
    const listed = all(first(await archive.xml(main), 'sldIdLst'), 'sldId');
    checkPages(listed.length, 'slides');
    const slides: Block[][] = [];
    const seen = new Set<string>();
    for (const [at, { attributes }] of listed.entries()) {
      const path = paths.get(attributes['r:id'] ?? '');
      if (!path) throw corrupt(`slide ${at + 1} is missing`);
      slides.push([{ kind: 'place', slide: at + 1 }, ...(await slideBlocks(archive, path, seen))]);
    }
    // The title in the properties is often that of the deck which this one was copied from.
    const cover = slides[0]?.find((block) => block.kind === 'heading')?.text;
    return buildDocument(slides.flat(), { title: cover || statedTitle(title) });
  });
}
