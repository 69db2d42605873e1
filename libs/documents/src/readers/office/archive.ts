import { posix } from 'node:path';
import { crc32 } from 'node:zlib';
import { formatBytes, limits, messageOf, ShirabeError } from '@shirabe/contracts';
import { fromBufferPromise, type Entry, type ZipFile } from 'yauzl';
import { asBuffer, corrupt, encrypted, expectKind } from './signature.ts';
import { all, first, parseXml, type XmlElement } from './xml.ts';

export interface Link {
  id: string;
  /** The last word of the relationship's type, such as `slide` or `styles`. */
  type: string;
  path: string;
}

/** The zip that an Office file is. Only the parts that are asked for are unpacked. */
export class Archive {
  readonly #zip: ZipFile;
  readonly #entries: Map<string, Entry>;
  #unpacked = 0;

  constructor(zip: ZipFile, entries: Entry[]) {
    this.#zip = zip;
    this.#entries = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  }

  has(path: string): boolean {
    return this.#entries.has(path.toLowerCase());
  }

  async *chunks(path: string): AsyncGenerator<string> {
    const entry = this.#entries.get(path.toLowerCase());
    if (!entry) throw corrupt(`its part ${path} is missing`);
    if (entry.isEncrypted()) throw encrypted();
    // yauzl fails a part as soon as it inflates past the size that it claims, so that size is a real bound.
    this.#unpacked += entry.uncompressedSize;
    if (this.#unpacked > limits.unpackedBytes) {
      const detail = `Unpacked, it is over the limit of ${formatBytes(limits.unpackedBytes)}. Split it.`;
      throw new ShirabeError('too_large', detail);
    }
    const decoder = new TextDecoder('utf-8', { fatal: true });
    let checksum = 0;
    for await (const chunk of (await this.#zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield decoder.decode(chunk, { stream: true });
    }
    if (checksum !== entry.crc32) throw corrupt(`its part ${path} fails its checksum`);
  }

  xml(path: string, takers: Record<string, (element: XmlElement) => void> = {}): Promise<XmlElement> {
    return parseXml(this.chunks(path), new Map(Object.entries(takers)));
  }

  /** The parts that a part refers to; those of the archive itself for ''. */
  async links(from: string): Promise<Link[]> {
    const folder = posix.dirname(from);
    const list = posix.join(folder, '_rels', `${posix.basename(from)}.rels`);
    if (!this.has(list)) return [];
    return all(await this.xml(list), 'Relationship').flatMap(({ attributes }) => {
      const { Id = '', Type = '', Target = '', TargetMode } = attributes;
      const path = posix.resolve('/', folder, Target.replaceAll('\\', '/')).slice(1);
      return TargetMode === 'External' ? [] : { id: Id, type: posix.basename(Type), path };
    });
  }

  /** The first linked part of a type, if the file has one. */
  async linked(links: Link[], type: string): Promise<XmlElement | undefined> {
    const link = links.find((one) => one.type === type && this.has(one.path));
    return link && this.xml(link.path);
  }
}

export interface Opened {
  archive: Archive;
  /** The path of the document, workbook or presentation. */
  main: string;
  links: Link[];
  /** From the file's properties. */
  title: string | undefined;
}

/** Opens an Office file for `read`. What goes wrong in the zip or its XML is the file's fault. */
export async function withArchive<Result>(
  bytes: Uint8Array,
  kind: 'docx' | 'pptx' | 'xlsx',
  read: (opened: Opened) => Promise<Result>,
): Promise<Result> {
  expectKind(bytes, kind);
  try {
    const zip = await fromBufferPromise(asBuffer(bytes), { validateEntrySizes: true });
    const archive = new Archive(zip, await Array.fromAsync(zip.eachEntry()));
    const top = await archive.links('');
    const main = top.find(({ type }) => type === 'officeDocument')?.path;
    if (!main) throw corrupt('it is a zip archive with no Office document in it');
    const title = first(await archive.linked(top, 'core-properties'), 'title')?.text;
    return await read({ archive, main, links: await archive.links(main), title });
  } catch (error) {
    throw error instanceof ShirabeError ? error : corrupt(messageOf(error).slice(0, 200), error);
  }
}
