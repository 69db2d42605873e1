import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export interface Certificates {
  caFile: string;
  /** Signed by the CA, for 127.0.0.1 and localhost. It serves a client as well as a server. */
  certFile: string;
  keyFile: string;
}

/** Writes a throwaway CA, and a certificate signed by it, into `folder`. */
export function makeCertificates(folder: string): Certificates {
  const issue = (name: string, more: string): void => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout ${name}.key`;
    const args = `req -x509 -days 2 -subj /CN=shirabe-test-${name} ${key} -out ${name}.crt ${more}`;
    execFileSync('openssl', args.trim().split(' '), { cwd: folder, stdio: 'pipe' });
  };
  issue('ca', '');
  issue(
    'leaf',
    '-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:localhost',
  );
  return {
    caFile: join(folder, 'ca.crt'),
    certFile: join(folder, 'leaf.crt'),
    keyFile: join(folder, 'leaf.key'),
  };
}
