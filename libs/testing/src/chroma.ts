import { freePort } from './free-port.ts';
import { startFrontDoor } from './front-door.ts';
import { requireProgram, type Program } from './programs.ts';
import { isListening, startServer, type RunningServer, type ServerSecurity } from './server.ts';

export const chromaProgram: Program = {
  command: 'chroma-server',
  install: 'scripts/install-test-servers.sh',
};

/** Starts Chroma's own server on loopback. It has no keys or TLS, so those come from a proxy before it. */
export async function startChroma({ key, tls }: ServerSecurity = {}): Promise<RunningServer> {
  const command = requireProgram(chromaProgram);
  const port = await freePort();
  const server = await startServer(`http://127.0.0.1:${port}`, () => ({
    command,
    args: ['run', '--path', 'data', '--host', '127.0.0.1', '--port', `${port}`],
    env: { ANONYMIZED_TELEMETRY: 'False' },
    // It ignores SIGTERM, and on SIGINT waits for its clients' idle connections.
    stopSignal: 'KILL',
    isReady: () => isListening(port),
  }));
  if (!key && !tls) return server;

  const door = await startFrontDoor(server.url, { tls, requires: key ? { 'x-chroma-token': key } : {} });
  return { ...server, url: door.url, stop: () => door.stop().then(server.stop) };
}
