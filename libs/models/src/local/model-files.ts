import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { ShirabeError, type LocalModelSettings } from '@shirabe/contracts';
import { rootCause } from '../root-cause.ts';
import { download } from './download.ts';
import type { LoadOptions } from './state.ts';

export type Role = 'embedding' | 'reranking' | 'entailment';

export interface ModelFiles {
  folder: string;
  /** The SHA-256 of each file. */
  digests: string[];
}

interface FetchOptions extends Pick<LoadOptions<unknown>, 'cache' | 'onProgress'> {
  role: Role;
  section: string;
  signal: AbortSignal;
  /** Downloads even the files that the cache holds. */
  refresh: boolean;
}

const HUB_NAME = /^\w[\w.-]*(\/\w[\w.-]*)?$/;

const weightsByDtype: Record<LocalModelSettings['dtype'], string> = {
  q8: 'onnx/model_quantized.onnx',
  fp32: 'onnx/model.onnx',
  fp16: 'onnx/model_fp16.onnx',
  int8: 'onnx/model_int8.onnx',
  uint8: 'onnx/model_uint8.onnx',
};

async function digestOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Damaged weights can load and give wrong vectors, so a cached file counts only while it matches its checksum. */
async function intactDigest(path: string): Promise<string | undefined> {
  try {
    const [digest, recorded] = await Promise.all([digestOf(path), readFile(`${path}.sha256`, 'utf8')]);
    return digest === recorded ? digest : undefined;
  } catch {
    return undefined;
  }
}

async function fromFolder(folder: string, file: string, { role, section }: FetchOptions): Promise<string> {
  try {
    return await digestOf(join(folder, file));
  } catch (error) {
    throw new ShirabeError(
      'unavailable',
      `The ${role} model in ${folder} has no readable ${file} (${rootCause(error)}). ` +
        `Put the file there, or correct ${section}.model or ${section}.dtype.`,
    );
  }
}

async function fromHub(
  { model, mirror }: LocalModelSettings,
  file: string,
  options: FetchOptions,
): Promise<string> {
  const { role, section } = options;
  const path = join(options.cache, model, file);
  const cached = options.refresh ? undefined : await intactDigest(path);
  if (cached) return cached;
  const url = new URL(`${model}/resolve/main/${file}`, mirror.endsWith('/') ? mirror : `${mirror}/`);
  try {
    await download(url, path, options.signal, (loaded, total) =>
      options.onProgress?.({ file, loaded, total }),
    );
    const digest = await digestOf(path);
    await writeFile(`${path}.sha256`, digest);
    return digest;
  } catch (error) {
    throw new ShirabeError(
      'unavailable',
      `Could not download ${file} of the ${role} model ${model} from ${url.origin}: ${rootCause(error)}. ` +
        `Check the model's name, the network and that ${options.cache} is writable; ` +
        `or set ${section}.mirror to a hub within reach, or ${section}.model to a folder that holds the model. ` +
        'One that the hub has no ONNX files for can be exported: see docs/models.md.',
    );
  }
}

/** Finds the model's files on disk, downloading only those that the cache lacks or holds damaged. */
export async function obtainModelFiles(
  settings: LocalModelSettings,
  options: FetchOptions,
): Promise<ModelFiles> {
  const { model, dtype } = settings;
  const { role, section } = options;
  const local = isAbsolute(model);
  if (!local && !HUB_NAME.test(model)) {
    throw new ShirabeError(
      'unavailable',
      `"${model}" names no ${role} model. Set ${section}.model to OWNER/NAME on the hub, a folder's absolute path, or none.`,
    );
  }
  const digests: string[] = [];
  for (const file of ['config.json', 'tokenizer_config.json', 'tokenizer.json', weightsByDtype[dtype]]) {
    digests.push(await (local ? fromFolder(model, file, options) : fromHub(settings, file, options)));
  }
  return { folder: local ? model : join(options.cache, model), digests };
}
