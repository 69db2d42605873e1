import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { checkPages, checkText, messageOf } from '@shirabe/contracts';
import { getDocument, VerbosityLevel, type PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { buildDocument, type Block } from '../../blocks.ts';
import type { ReadDocument } from '../../document.ts';
import { corrupt, encrypted, expectKind } from '../office/signature.ts';
import { statedTitle } from '../office/title.ts';
import { whyNoText, warningsOf } from './gaps.ts';
import { bookmarksOf, headingLevels, printedTitle } from './headings.ts';
import { arrange } from './layout.ts';
import { dropRunningLines } from './margins.ts';
import { readPage, type Page } from './page.ts';
import { mendPageBreaks } from './page-breaks.ts';
import { paragraphsOf } from './paragraphs.ts';
import { usual, usualSize } from './spans.ts';
import { unwrapper } from './wrapping.ts';

const PACKAGE = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));

async function readPages(pdf: PDFDocumentProxy, hasForm: boolean): Promise<Page[]> {
  checkPages(pdf.numPages, 'pages');
  const pages: Page[] = [];
  let characters = 0;
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf
      .getPage(number)
      .then((proxy) => readPage(proxy, hasForm))
      .catch((): Page => ({ number, layers: [], characters: 0, fault: 'damaged' }));
    checkText((characters += page.characters));
    pages.push(page);
  }
  return pages;
}

async function readOpened(pdf: PDFDocumentProxy, bytes: Uint8Array): Promise<ReadDocument> {
  const info = (await pdf.getMetadata()).info as { Title?: unknown; IsAcroFormPresent?: boolean };
  const pages = await readPages(pdf, info.IsAcroFormPresent ?? false);
  const spans = pages.flatMap(({ layers }) => layers.flatMap((layer) => layer.spans));
  const body = { size: usualSize(spans), font: usual(spans, ({ font }) => font) };
  dropRunningLines(pages, body.size);

  const unwrap = unwrapper(spans.map(({ text }) => text));
  const contents = pages.map(({ layers }) =>
    layers.flatMap((layer) => paragraphsOf(arrange(layer.spans), unwrap)),
  );
  const blank = pages.filter((_, at) => contents[at]?.length === 0);
  if (blank.length === pages.length) throw await whyNoText(pdf, pages, bytes);
  mendPageBreaks(contents, unwrap);

  const paragraphs = contents.map((content) => content.filter((item) => item.kind === 'paragraph'));
  const levels = headingLevels(paragraphs, await bookmarksOf(pdf), body);
  const blocks = contents.flatMap((content, at): Block[] => [
    { kind: 'place', page: at + 1 },
    ...content.map((item): Block => {
      const level = item.kind === 'paragraph' && levels.get(item);
      return level ? { kind: 'heading', level, text: item.text } : item;
    }),
  ]);
  const title = statedTitle(info.Title) ?? printedTitle(paragraphs[0] ?? [], body);
  return buildDocument(blocks, { title, warnings: warningsOf(pages, blank) });
}

export async function read(bytes: Uint8Array): Promise<ReadDocument> {
  expectKind(bytes, 'pdf');
  const loading = getDocument({
    // A copy, as pdf.js takes the buffer away from its owner.
    data: new Uint8Array(bytes),
    // Without these, Japanese in a font that isn't embedded comes out empty.
    cMapUrl: `${PACKAGE}/cmaps/`,
    standardFontDataUrl: `${PACKAGE}/standard_fonts/`,
    useWasm: false,
    maxImageSize: 0,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const pdf = await loading.promise.catch((cause: unknown) => {
      const isLocked = /password|encrypt/i.test(messageOf(cause));
      throw isLocked ? encrypted() : corrupt(messageOf(cause), cause);
    });
    return await readOpened(pdf, bytes);
  } finally {
    await loading.destroy();
  }
}
