import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import type { Certificates } from './certificates.ts';

export interface FrontDoorOptions {
  tls?: Certificates;
  /** A path, such as /vectors, that the server is found under. */
  prefix?: string;
  /** Headers that a request must have. Without them it gets 401. */
  requires?: Record<string, string>;
}

/** A reverse proxy on loopback, such as an operator puts before a server. While that is down it answers 502. */
export async function startFrontDoor(
  target: string,
  { tls, prefix = '', requires = {} }: FrontDoorOptions,
): Promise<{ url: string; stop: () => Promise<void> }> {
  const pass: http.RequestListener = (request, response) => {
    const { url = '', method, headers } = request;
    const refuse = (status: number): unknown => response.writeHead(status).end();
    if (!url.startsWith(`${prefix}/`)) return refuse(404);
    if (Object.entries(requires).some(([name, value]) => headers[name] !== value)) return refuse(401);
    const onward = http.request(target, { path: url.slice(prefix.length), method, headers, agent: false });
    onward.on('response', (reply) => {
      pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers), () => undefined);
    });
    onward.on('error', () => (response.headersSent ? response.destroy() : refuse(502)));
    return request.pipe(onward);
  };
  const server = tls
    ? https.createServer({ cert: readFileSync(tls.certFile), key: readFileSync(tls.keyFile) }, pass)
    : http.createServer(pass);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
