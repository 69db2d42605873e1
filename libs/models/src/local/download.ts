import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { splitLogin } from '../login.ts';

const SILENCE_MS = 15_000;
const ABANDONED_MS = 3_600_000;

/** A killed process leaves its partial file behind; a recent one may belong to a live download. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.endsWith('.part')) continue;
    const file = await stat(join(folder, name)).catch(() => undefined);
    if (file && Date.now() - file.mtimeMs > ABANDONED_MS) await rm(join(folder, name), { force: true });
  }
}

function request(address: URL, signal: AbortSignal): Promise<Response> {
  const { url, headers } = splitLogin(address);
  // Uncompressed, so that Content-Length counts the bytes that arrive.
  return fetch(url, { headers: { ...headers, 'accept-encoding': 'identity' }, signal });
}

/** The file appears at `path` whole or not at all, so any number of processes may fetch it at once. */
export async function download(
  url: URL,
  path: string,
  signal: AbortSignal,
  onProgress: (loaded: number, total: number) => void,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(dirname(path));
  const part = `${path}.${randomUUID()}.part`;
  const stop = new AbortController();
  const silence = setTimeout(() => {
    stop.abort(new Error(`the server was silent for ${SILENCE_MS / 1000} seconds`));
  }, SILENCE_MS);
  try {
    const { status, headers, body } = await request(url, AbortSignal.any([signal, stop.signal]));
    if (status !== 200 || !body) throw new Error(`the server answered ${status}`);
    if (headers.get('content-type')?.startsWith('text/html'))
      throw new Error('the server sent a web page instead');
    const total = Number(headers.get('content-length'));
    async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      let loaded = 0;
      for await (const chunk of chunks) {
        silence.refresh();
        loaded += chunk.length;
        onProgress(loaded, Math.max(total, loaded));
        yield chunk;
      }
    }
    await pipeline(counted(body), createWriteStream(part));
    await rename(part, path);
  } finally {
    clearTimeout(silence);
    stop.abort();
    await rm(part, { force: true });
  }
}
