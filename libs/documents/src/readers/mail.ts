import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import PostalMime, { type Address, type Email } from 'postal-mime';
import { type Block, buildDocument, oneLine } from '../blocks.ts';
import { clip } from '../cut.ts';
import { decodeText, JIS_SHIFT, unknownEncoding } from '../decode.ts';
import type { Reader } from '../document.ts';
import { htmlBlocks } from '../html/blocks.ts';

/** Five fields of this length fit the limit on metadata in any script. */
const LONGEST_FIELD = 1000;
const TEXT_TYPE = /^content-type:\s*text\/(?:plain|html).*(?:\r?\n[ \t].*)*/gim;
const CHARSET = /charset="?(?!us-ascii)([\w-]+)/i;

/** Gives a charset to each text that names none, which the parser would take for windows-1252. */
function labelled(raw: string, charset: string): string {
  const [head = ''] = raw.split(/\r?\n\r?\n/, 1);
  const typed = /^content-type:/im.test(head) ? raw : `Content-Type: text/plain\r\n${raw}`;
  return typed.replace(TEXT_TYPE, (header) =>
    CHARSET.test(header) ? header : header.replace(/text\/\w+/i, (type) => `${type}; charset=${charset}`),
  );
}

async function parse(raw: string): Promise<Email> {
  try {
    return await PostalMime.parse(Buffer.from(raw, 'latin1'));
  } catch (cause) {
    throw new ShirabeError(
      'unreadable_document',
      `The message can't be read (${messageOf(cause)}). Export it again.`,
      { cause },
    );
  }
}

async function parseMail(bytes: Uint8Array, encoding: string | undefined): Promise<Email> {
  const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
  const saved = getBOMEncoding(bytes) ? asBytes(decodeText(bytes)) : Buffer.from(bytes).toString('latin1');
  // Classic Mac OS ends lines with CR alone.
  const file = (saved.includes('\n') ? saved : saved.replaceAll('\r', '\n')).replace(/^[\r\n]+/, '');
  // Old mailers write a subject in the body's encoding, with no mark.
  const [head = ''] = file.split(/\r?\n\r?\n/, 1);
  const headBytes = Buffer.from(head, 'latin1');
  const raw =
    isUtf8(headBytes) && !head.includes(JIS_SHIFT)
      ? file
      : asBytes(decodeText(headBytes, CHARSET.exec(head)?.[1] ?? encoding)) + file.slice(head.length);

  const charset = encoding ?? 'utf-8';
  const typed = labelled(raw, charset);
  const mail = await parse(typed);
  const body = (mail.text ?? '') + (mail.html ?? '');
  if (body.includes(JIS_SHIFT)) throw unknownEncoding('The message is iso-2022-jp text, and does not say so');
  if (typed !== raw && body.includes('\uFFFD'))
    throw unknownEncoding(`The message names no charset, and is not valid ${charset} text`);
  return mail;
}

function written(addresses: (Address | undefined)[] = []): string {
  return addresses
    .flatMap((one) => one?.group ?? (one ? [one] : []))
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .join(', ');
}

export const read: Reader = async (bytes, { encoding }) => {
  const mail = await parseMail(bytes, encoding);
  const { subject = '', date = '', text, html, attachments } = mail;
  if (
    !mail.from &&
    !subject &&
    !date &&
    !mail.headers.some(({ key }) => /^(?:to|mime-version|message-id)$/.test(key))
  ) {
    if (!decodeText(bytes, encoding).trim()) return buildDocument([]);
    throw new ShirabeError(
      'unreadable_document',
      'The file is corrupt or not an e-mail message: it has no sender, subject or date. Export it again, or name it .txt to have it read as text.',
    );
  }
  const fields = Object.entries({
    subject,
    from: written([mail.from]),
    to: written(mail.to),
    cc: written(mail.cc),
    date,
  })
    .map(([name, value]) => [name, clip(oneLine(value), LONGEST_FIELD)] as const)
    .filter(([, value]) => value);
  const header = fields
    .slice(subject.trim() ? 1 : 0)
    .map(([name, value]) => `${name.charAt(0).toUpperCase()}${name.slice(1)}: ${value}`);

  // The HTML has the tables, and the text beside it is at times only a pointer to it.
  const rich = html ? htmlBlocks(html) : [];
  const body: Block[] = rich.length > 0 ? rich : [{ kind: 'paragraph', text: text ?? '' }];
  const files = attachments
    .filter(({ related }) => !related)
    .map(({ filename, mimeType }) => filename ?? mimeType);
  const detail = `Attachments are not read: ${clip(oneLine(files.join(', ')), LONGEST_FIELD)}. Save them and add them as files.`;
  return buildDocument(
    [{ kind: 'heading', level: 0, text: subject }, { kind: 'paragraph', text: header.join('\n') }, ...body],
    {
      title: subject,
      metadata: Object.fromEntries(fields),
      warnings: files.length > 0 ? [{ code: 'attachments_skipped', detail }] : [],
    },
  );
};
