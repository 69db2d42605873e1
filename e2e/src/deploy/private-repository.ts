import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { makeCertificates } from '@shirabe/testing';

/** Git's own server on loopback, behind a private CA and a login, with these files on the branch "stable". */
export async function startPrivateRepository(folder: string, login: string, files: Record<string, string>) {
  const repository = join(folder, 'repository');
  mkdirSync(repository);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(repository, name), text);
  const options = { cwd: repository, env: { PATH: process.env.PATH, GIT_PROTOCOL: 'version=2' } };
  const commit = '-c user.name=test -c user.email=test@example.com commit --message=Start';
  for (const args of ['init --initial-branch=stable', 'add .', commit])
    execFileSync('git', args.split(' '), options);

  const { caFile, certFile, keyFile } = makeCertificates(folder);
  const server = createServer(
    { cert: readFileSync(certFile), key: readFileSync(keyFile) },
    (request, response) => {
      if (request.headers.authorization !== `Basic ${btoa(login)}`) {
        response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
        return;
      }
      const [kind, ...flags] = request.method === 'GET' ? ['advertisement', '--advertise-refs'] : ['result'];
      const git = spawn('git', ['upload-pack', '--stateless-rpc', ...flags, '.'], options);
      request.pipe(git.stdin);
      git.stdout.pipe(response.writeHead(200, { 'content-type': `application/x-git-upload-pack-${kind}` }));
    },
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, ca: readFileSync(caFile, 'utf8') };
}
