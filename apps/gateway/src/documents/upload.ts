import type { MultipartFile } from '@fastify/multipart';
import {
  FileFields,
  formatBytes,
  limits,
  messageOf,
  NewDocuments,
  parseOrRefuse,
  ShirabeError,
  type UploadedDocument,
} from '@shirabe/contracts';
import type { FastifyRequest } from 'fastify';

export interface Incoming {
  fields: UploadedDocument;
  bytes: Uint8Array;
}

export const multipartOptions = {
  // "a/README.md" and "b/README.md" are two documents.
  preservePath: true,
  throwFileSizeLimit: false,
  limits: {
    // One byte over, so that a file past the limit can be told from one right at it.
    fileSize: limits.documentBytes + 1,
    fieldSize: 64 * 1024,
    parts: limits.documentsPerUpload * Object.keys(FileFields.shape).length,
  },
};

function refuseIfTooLarge(id: string, bytes: Uint8Array): void {
  if (bytes.length > limits.documentBytes) {
    throw new ShirabeError(
      'too_large',
      `"${id}" is over ${formatBytes(limits.documentBytes)}. Split it; nothing of this upload was kept.`,
    );
  }
}

function fromJson(body: unknown): Incoming[] {
  return parseOrRefuse(NewDocuments, body, 'The body').documents.map(({ text, ...fields }) => {
    const bytes = Buffer.from(text);
    refuseIfTooLarge(fields.id, bytes);
    return { fields: { ...fields, file_name: null }, bytes };
  });
}

function jsonField(name: string, value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch (cause) {
    throw new ShirabeError('invalid_request', `${name}: must be JSON (${messageOf(cause)})`);
  }
}

function groupsIn(value: unknown): unknown {
  const isNames = typeof value === 'string' && !value.startsWith('[');
  return isNames ? value.split(',').map((group) => group.trim()) : jsonField('groups', value);
}

/** A field given once holds for every file, and one given as often as there are files goes to each in order. */
function fieldsOf(form: Map<string, unknown[]>, at: number, files: number): Record<string, unknown> {
  const entries = [...form].map(([name, values]): [string, unknown] => {
    if (name === 'groups' && files === 1) return [name, values.flatMap(groupsIn)];
    if (values.length !== files && (values.length > 1 || name === 'id')) {
      throw new ShirabeError(
        'invalid_request',
        `${name}: there are ${values.length} for ${files} files. Give one for each file.`,
      );
    }
    const value = values[values.length === 1 ? 0 : at];
    if (name === 'groups') return [name, groupsIn(value)];
    if (value === '') return [name, undefined];
    return [name, name === 'metadata' ? jsonField(name, value) : value];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

async function fromForm(request: FastifyRequest): Promise<Incoming[]> {
  const files: { name: string; bytes: Buffer }[] = [];
  const form = new Map<string, unknown[]>();
  let size = 0;
  const readFile = async (part: MultipartFile): Promise<number> => {
    if (part.fieldname !== 'file')
      throw new ShirabeError('invalid_request', `${part.fieldname}: a file's part must be named "file"`);
    const bytes = await part.toBuffer();
    refuseIfTooLarge(part.filename, bytes);
    files.push({ name: part.filename.normalize('NFC'), bytes });
    return bytes.length;
  };

  for await (const part of request.parts()) {
    if (part.type === 'field')
      form
        .set(part.fieldname, form.get(part.fieldname) ?? [])
        .get(part.fieldname)
        ?.push(part.value);
    size += part.type === 'file' ? await readFile(part) : JSON.stringify(part.value).length;
    if (size > limits.uploadBytes || files.length > limits.documentsPerUpload) {
      const most = `${formatBytes(limits.uploadBytes)} and ${limits.documentsPerUpload} files`;
      throw new ShirabeError('too_large', `An upload holds at most ${most}. Send the rest separately.`);
    }
  }
  if (files.length === 0)
    throw new ShirabeError(
      'invalid_request',
      'file: the form holds no file. With curl, write -F file=@PATH.',
    );
  return files.map(({ name, bytes }, at) => ({
    fields: {
      ...parseOrRefuse(FileFields, { id: name, ...fieldsOf(form, at, files.length) }, `The file "${name}"`),
      file_name: name,
    },
    bytes,
  }));
}

/** The documents of a request, whether JSON or a form. */
export async function readUpload(request: FastifyRequest): Promise<Incoming[]> {
  if (!request.isMultipart()) return fromJson(request.body);
  return fromForm(request).catch((error: unknown) => {
    throw error instanceof ShirabeError
      ? error
      : new ShirabeError('invalid_request', `The form can't be read: ${messageOf(error)}`);
  });
}
