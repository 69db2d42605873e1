import mammoth from 'mammoth';
import { buildDocument, type Block } from '../../blocks.ts';
import type { ReadDocument } from '../../document.ts';
import { htmlBlocks } from '../../html/blocks.ts';
import { withArchive, type Opened } from './archive.ts';
import { figureBlocks, textIn } from './drawing.ts';
import { runningBlocks } from './running.ts';
import { statedTitle } from './title.ts';
import { plainMarkup, stylesOf } from './word-markup.ts';
import { numberer } from './word-numbering.ts';

const TITLE = /<h1 class="title">.*?<\/h1>/;
const NOTE_REFERENCE = /<sup><a href="#((?:foot|end)note-[^"]*)" id="[^"]*">\[(\d+)\]<\/a><\/sup>/g;
const NOTE = /<li id="(?:foot|end)note-[^"]*">/;
const BACK_LINK = /<a href="#(?:foot|end)note-ref-[^"]*">↑<\/a>/g;

async function toHtml({ archive, main, links }: Opened): Promise<string> {
  const styles = stylesOf(await archive.linked(links, 'styles'));
  const number = numberer(await archive.linked(links, 'numbering'));
  const stories = [
    main,
    ...links.filter(({ type }) => /^(?:foot|end)notes$/.test(type)).map(({ path }) => path),
  ];
  // In place of its own zip reader, which would inflate a part of any size.
  const file = {
    exists: (path: string): boolean => archive.has(path),
    async read(path: string): Promise<string> {
      const xml = (await Array.fromAsync(archive.chunks(path))).join('');
      return stories.includes(path) ? plainMarkup(xml, styles, number) : xml;
    },
  };
  const { value } = await mammoth.convertToHtml({ file } as unknown as { buffer: Buffer }, {
    styleMap: ['p.Title => h1.title:fresh'],
    includeEmbeddedStyleMap: false,
    externalFileAccess: false,
    convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
  });
  // Word makes up a description for each picture, and authors leave it.
  return value.replace(/<img [^>]*>/g, '');
}

/** Each footnote follows the block that refers to it, so that they are found together and under the right heading. */
function withNotes(html: string): Block[] {
  const [body = '', ...notes] = html.replace(BACK_LINK, '').replace(NOTE_REFERENCE, '[^$2]').split(NOTE);
  const waiting = new Map(notes.map((note, at) => [`[^${at + 1}]`, htmlBlocks(note)]));
  function take(mark: string): Block[] {
    const [opening, ...rest] = waiting.get(mark) ?? [];
    waiting.delete(mark);
    if (opening?.kind === 'paragraph') opening.text = `${mark}: ${opening.text}`;
    return opening ? [opening, ...rest] : [];
  }
  const blocks = htmlBlocks(body).flatMap((block) => [
    block,
    ...(waiting.size > 0 ? (JSON.stringify(block).match(/\[\^\d+\]/g) ?? []) : []).flatMap(take),
  ]);
  return [...blocks, ...[...waiting.keys()].flatMap(take)];
}

/** What mammoth doesn't read: charts, SmartArt, and each header and footer once. */
async function asides({ archive, links }: Opened): Promise<Block[]> {
  const figures: Block[][] = [];
  const running: string[] = [];
  for (const link of links) {
    figures.push(await figureBlocks(archive, link));
    if (/^(?:header|footer)$/.test(link.type) && archive.has(link.path))
      running.push(textIn(await archive.xml(link.path)));
  }
  return [...figures.flat(), ...runningBlocks(running)];
}

export function read(bytes: Uint8Array): Promise<ReadDocument> {
  return withArchive(bytes, 'docx', async (opened) => {
    const html = await toHtml(opened);
    const printed = htmlBlocks(TITLE.exec(html)?.[0] ?? '').find((block) => block.kind === 'heading');
    const title = printed?.text ?? statedTitle(opened.title);
    return buildDocument([...withNotes(html), ...(await asides(opened))], { title });
  });
}
