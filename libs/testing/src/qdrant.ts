import { fileURLToPath } from 'node:url';
import { freePort } from './free-port.ts';
import { findProgram, requireProgram, type Program } from './programs.ts';
import { isListening, startServer, type RunningServer, type ServerSecurity } from './server.ts';

/** The real server if it is installed, or else the Python that runs the stand-in. */
export const qdrantProgram: Program = {
  command: findProgram('qdrant') ? 'qdrant' : 'python-with-qdrant',
  install: 'scripts/install-test-servers.sh',
};

export interface RunningQdrant extends RunningServer {
  key?: string;
  /** Whether this is qdrant-stand-in.py, not Qdrant's server. */
  isStandIn: boolean;
}

export interface QdrantOptions extends ServerSecurity {
  /** Never use TEST_QDRANT_URL, whose server can't be paused. A key or TLS implies this. */
  own?: boolean;
}

function outsideQdrant(url: string): RunningQdrant {
  const refuse = (): Promise<void> =>
    Promise.reject(
      new Error("The server at TEST_QDRANT_URL can't be paused. Use startQdrant({ own: true })."),
    );
  const key = process.env.TEST_QDRANT_KEY;
  return { url, key, isStandIn: false, stop: () => Promise.resolve(), pause: refuse, resume: refuse };
}

/** The server at TEST_QDRANT_URL, or else `qdrant` from PATH on loopback, or else the stand-in. */
export async function startQdrant({ key, tls, own }: QdrantOptions = {}): Promise<RunningQdrant> {
  if (process.env.TEST_QDRANT_URL && !(own || key || tls)) return outsideQdrant(process.env.TEST_QDRANT_URL);

  const command = requireProgram(qdrantProgram);
  const isStandIn = qdrantProgram.command !== 'qdrant';
  const port = await freePort();
  // The stand-in reads the real server's settings.
  const env = {
    QDRANT__TELEMETRY_DISABLED: 'true',
    QDRANT__STORAGE__STORAGE_PATH: 'storage',
    QDRANT__SERVICE__HOST: '127.0.0.1',
    QDRANT__SERVICE__HTTP_PORT: `${port}`,
    QDRANT__SERVICE__GRPC_PORT: `${await freePort()}`,
    ...(key && { QDRANT__SERVICE__API_KEY: key }),
    ...(tls && {
      QDRANT__SERVICE__ENABLE_TLS: 'true',
      QDRANT__TLS__CERT: tls.certFile,
      QDRANT__TLS__KEY: tls.keyFile,
    }),
  };
  const server = await startServer(`${tls ? 'https' : 'http'}://127.0.0.1:${port}`, () => ({
    command,
    args: isStandIn ? [fileURLToPath(new URL('qdrant-stand-in.py', import.meta.url))] : [],
    env,
    stopSignal: 'KILL',
    isReady: () => isListening(port),
  }));
  return { ...server, key, isStandIn };
}
