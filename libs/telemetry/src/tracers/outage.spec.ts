import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';

const MB = 2 ** 20;

/** Records 200 MB through the real SDKs, and prints how much more memory is in use than before. */
const flood = `
import { randomBytes, randomUUID } from 'node:crypto';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { createLog, observe, startTracers } from '${new URL('../index.ts', import.meta.url).href}';

await startTracers({ name: 'flood', version: '0' }, createLog('info'));
const record = (text) => observe({
  name: 'run',
  content: () => ({ text: text.slice(0, 10_000).toUpperCase() }),
  run: { name: 'run', type: 'chain', inputs: { text } },
  durable: { id: randomUUID(), startedAt: Date.now() },
}, () => setImmediate());
const inUse = () => (gc(), gc(), process.memoryUsage().heapUsed + process.memoryUsage().external);

await record('first');
// Past the client's first question to the server.
await setTimeout(2100);
const before = inUse();
for (let n = 0; n < 2000; n++) await record(randomBytes(50_000).toString('hex'));
await setTimeout(500);
process.stdout.write(String(inUse() - before), () => process.exit());
`;

test.concurrent.each<[string, RequestListener]>([
  ['hangs', () => undefined],
  [
    'is overloaded',
    (request, response) => void request.resume().on('end', () => response.writeHead(503).end()),
  ],
])(
  'while the collector %s, traces take bounded memory and one warning for each tracer',
  async (_, listener) => {
    const server = createServer(listener);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: url,
      OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
      OTEL_BSP_MAX_QUEUE_SIZE: '512',
      LANGSMITH_TRACING: 'true',
      LANGSMITH_ENDPOINT: url,
      LANGSMITH_API_KEY: 'made-up',
    };
    const args = ['--expose-gc', '--no-warnings', '--input-type=module', '--eval', flood];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env }).finally(() =>
      server.close().closeAllConnections(),
    );
    expect(Number(stdout) / MB).toBeLessThan(100);
    const warned = stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).tracer);
    expect(stderr).not.toContain('trace_id');
    expect(warned).toContain('LangSmith');
    expect(warned).toEqual([...new Set(warned)]);
  },
);
