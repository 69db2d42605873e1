import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from './free-port.ts';
import { requireProgram, type Program } from './programs.ts';
import { isListening, startServer, type RunningServer } from './server.ts';

export const nginxProgram: Program = {
  command: 'nginx',
  install: 'sudo apt-get install nginx-light (Debian), or brew install nginx (macOS)',
};

/**
 * Starts a real nginx on loopback, set up with no thought for streams: it buffers as it does by default, and
 * compresses everything. It tries the upstreams in order, for each request.
 */
export async function startNginx(upstreams: string[], readTimeoutSeconds: number): Promise<RunningServer> {
  const command = requireProgram(nginxProgram);
  const port = await freePort();
  const servers = upstreams.map(
    (url, at) => `server ${new URL(url).host} max_fails=0${at > 0 ? ' backup' : ''};`,
  );
  const scratchPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const config = `
    daemon off;
    master_process off;
    pid nginx.pid;
    events {}
    http {
      access_log off;
      ${scratchPaths.join(' ')}
      gzip on;
      gzip_types *;
      upstream gateways { ${servers.join(' ')} }
      server {
        listen 127.0.0.1:${port};
        location / {
          proxy_pass http://gateways;
          proxy_read_timeout ${readTimeoutSeconds}s;
        }
      }
    }`;
  return startServer(`http://127.0.0.1:${port}`, (folder) => {
    writeFileSync(join(folder, 'nginx.conf'), config);
    return {
      command,
      args: ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'],
      stopSignal: 'TERM',
      isReady: () => isListening(port),
    };
  });
}
