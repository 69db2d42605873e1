import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { eventually, findProgram, freePort, scratchFolder, startServer } from '@shirabe/testing';
import { parse } from 'yaml';
import { CHART, run } from './helm.ts';

const KINDS = 'deploy,sts,cronjob,svc,pdb,hpa,ingress,netpol,cm,secret';

async function startControlPlane(folder: string, kubeconfig: string) {
  const [client, peer, secure] = [await freePort(), await freePort(), await freePort()];
  const etcdUrl = `http://127.0.0.1:${client}`;
  const etcd = await startServer(etcdUrl, () => ({
    command: findProgram('etcd'),
    args: [
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=http://127.0.0.1:${peer}`,
      '--unsafe-no-fsync',
    ],
    stopSignal: 'KILL',
    isReady: (log) => log.includes('ready to serve client requests'),
  }));

  const token = randomUUID();
  const server = `https://127.0.0.1:${secure}`;
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(folder, 'accounts.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
  writeFileSync(join(folder, 'tokens.csv'), `${token},tester,1,system:masters`);
  const settings = {
    clusters: [{ name: 'test', cluster: { server, 'certificate-authority': join(folder, 'apiserver.crt') } }],
    users: [{ name: 'test', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  };
  writeFileSync(kubeconfig, JSON.stringify(settings), { mode: 0o600 });
  const apiServer = await startServer(server, () => ({
    command: findProgram('kube-apiserver'),
    cwd: folder,
    args: [
      `--etcd-servers=${etcdUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${secure}`,
      '--cert-dir=.',
      '--token-auth-file=tokens.csv',
      '--authorization-mode=RBAC',
      '--service-cluster-ip-range=10.96.0.0/16',
      `--service-account-issuer=${server}`,
      '--service-account-key-file=accounts.key',
      '--service-account-signing-key-file=accounts.key',
      '--endpoint-reconciler-type=none',
      // These two wait on controllers, and none runs here.
      '--disable-admission-plugins=ServiceAccount,StorageObjectInUseProtection',
    ],
    stopSignal: 'KILL',
    isReady: (log) => log.includes('Serving securely'),
  }));
  return () => apiServer.stop().then(etcd.stop);
}

/** A real API server on loopback for the enclosing suite. It has no nodes, so no pod starts. */
export function cluster() {
  let stop;
  afterAll(() => stop?.());
  const home = scratchFolder();
  const kubeconfig = join(home, 'kubeconfig');
  const call = (command: string, args: string[], input?: object) =>
    run(command, ['--kubeconfig', kubeconfig, ...args], JSON.stringify(input), { HOME: home });
  beforeAll(async () => {
    stop = await startControlPlane(home, kubeconfig);
    await eventually(() => call('kubectl', ['get', '--raw', '/readyz']));
  });

  /** A release in a namespace of its own, which enforces Pod Security "restricted". */
  return async function release(name = 'shirabe') {
    const namespace = randomUUID();
    const kubectl = (args: string[], input?: object) =>
      call('kubectl', ['--namespace', namespace, '--warnings-as-errors', ...args], input);
    const helm = (args: string[], values?: object) =>
      call('helm', ['--namespace', namespace, ...args], values);
    const apply = (kind: string, metadata: object, rest = {}) =>
      kubectl(['apply', '--server-side', '--force-conflicts', '-f', '-'], {
        apiVersion: 'v1',
        kind,
        metadata,
        ...rest,
      });
    const labels = ['enforce', 'warn'].map((mode) => [`pod-security.kubernetes.io/${mode}`, 'restricted']);
    await apply('Namespace', { name: namespace, labels: Object.fromEntries(labels) });

    return {
      kubectl,
      apply,
      uninstall: () => helm(['uninstall', name]),
      /** Installs or upgrades. Gives the notes, and the objects as the server holds them, with the test pod. */
      async deploy(values = {}, flags: string[] = []) {
        const notes = await helm(['upgrade', '--install', name, CHART, ...flags, '--values', '-'], values);
        const { items } = JSON.parse(await kubectl(['get', KINDS, '--output', 'json']));
        return { notes, objects: [...items, parse(await helm(['get', 'hooks', name]))] };
      },
    };
  };
}
