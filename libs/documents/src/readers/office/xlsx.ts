import { buildDocument, type Block } from '../../blocks.ts';
import type { ReadDocument, Warning } from '../../document.ts';
import { gridBlocks } from '../../grid.ts';
import { withArchive, type Archive } from './archive.ts';
import { patternsOf } from './cell-format.ts';
import { figureBlocks, textIn } from './drawing.ts';
import { readSheet, stringOf, type Workbook } from './sheet.ts';
import { corrupt } from './signature.ts';
import { statedTitle } from './title.ts';
import { all, first, isOn } from './xml.ts';

/** Text boxes and SmartArt that lie over a sheet. Its charts only show its cells again. */
async function drawnBlocks(archive: Archive, sheet: string): Promise<Block[]> {
  const drawing = (await archive.links(sheet)).find(
    ({ type, path }) => type === 'drawing' && archive.has(path),
  );
  if (!drawing) return [];
  const shapes = all(await archive.xml(drawing.path), 'sp');
  const parts = [shapes.map((shape): Block => ({ kind: 'paragraph', text: textIn(shape) }))];
  for (const link of await archive.links(drawing.path))
    if (link.type === 'diagramData') parts.push(await figureBlocks(archive, link));
  return parts.flat();
}

function warningsOf({ uncalculated }: Workbook): Warning[] {
  const detail = `Formulas that were saved without a result were left out (${uncalculated} in all). Open the file in a spreadsheet program, save it, and add it again.`;
  return uncalculated > 0 ? [{ code: 'formulas_without_results', detail }] : [];
}

export function read(bytes: Uint8Array): Promise<ReadDocument> {
  return withArchive(bytes, 'xlsx', async ({ archive, main, links, title }) => {
    const workbook = await archive.xml(main);
    const book: Workbook = {
      strings: [],
      patterns: patternsOf(await archive.linked(links, 'styles')),
      is1904: isOn(first(workbook, 'workbookPr')?.attributes.date1904),
      characters: 0,
      uncalculated: 0,
    };
    const shared = links.find(({ type, path }) => type === 'sharedStrings' && archive.has(path));
    if (shared) await archive.xml(shared.path, { si: (item) => void book.strings.push(stringOf(item)) });

    const sheets: Block[][] = [];
    for (const { attributes } of all(workbook, 'sheet')) {
      const { name: sheet = '', 'r:id': id } = attributes;
      // A sheet of old macros has no part.
      if (!id) continue;
      const path = links.find((link) => link.id === id)?.path;
      if (!path) throw corrupt(`its sheet "${sheet}" is missing`);
      const blocks = [
        ...gridBlocks(await readSheet(archive, path, book)),
        ...(await drawnBlocks(archive, path)),
      ];
      if (blocks.length > 0)
        sheets.push(
          [
            { kind: 'place', sheet },
            { kind: 'heading', level: 1, text: sheet },
          ],
          blocks,
        );
    }
    return buildDocument(sheets.flat(), { title: statedTitle(title), warnings: warningsOf(book) });
  });
}
