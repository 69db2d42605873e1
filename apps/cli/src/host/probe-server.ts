import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PROBLEM_TYPE, ShirabeError, toProblem } from '@shirabe/contracts';
import type { RunningService } from '@shirabe/messaging';
import type { Probes } from '@shirabe/telemetry';

/** The only HTTP of a service that runs without the gateway. */
export async function startProbeServer(
  probes: Probes,
  host: string,
  port: number,
): Promise<RunningService & { url: string }> {
  const byPath = new Map(Object.entries(probes));
  const server = createServer((request, response) => {
    const probe = byPath.get(request.url?.split('?')[0] ?? '');
    const missing = new ShirabeError(
      'not_found',
      `This service answers only ${[...byPath.keys()].join(', ')}. Call the gateway.`,
    );
    (probe?.read() ?? Promise.reject(missing)).then(
      (body) => response.writeHead(200, { 'content-type': probe?.contentType }).end(body),
      (error: unknown) => {
        const problem = toProblem(error);
        response.writeHead(problem.status, { 'content-type': PROBLEM_TYPE }).end(JSON.stringify(problem));
      },
    );
  });
  await once(server.listen(port, host), 'listening');
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () => server[Symbol.asyncDispose](),
  };
}
