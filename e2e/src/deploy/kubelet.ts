import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from '@shirabe/testing';

export interface Node {
  /** The namespace's Secrets and ConfigMaps. */
  objects: object[];
  folder: string;
  /** What stands for each host and port on this machine. */
  addresses?: Record<string, string>;
  /** A folder for each volume claim. */
  claims?: Record<string, string>;
}

const launcher = fileURLToPath(new URL('../../../bin/shirabe', import.meta.url));

/** Fills in $(NAME), and reads $$ as $, as the kubelet does in a container's env, command and args. */
function expand(text: string, env: Record<string, string>): string {
  return text.replace(/\$\$|\$\(([^)]*)\)/g, (whole, name) => (whole === '$$' ? '$' : (env[name] ?? whole)));
}

function dataOf(objects, kind: string, name: string, key?: string) {
  const { data } = objects.find((object) => object.kind === kind && object.metadata.name === name) ?? {};
  if (!data || (key && !data[key]))
    throw new Error(`The pod can't start: no ${kind} ${name} has ${key ?? 'data'}.`);
  const text = (value) => (kind === 'Secret' ? Buffer.from(value, 'base64').toString() : value);
  return key ? text(data[key]) : data;
}

/** The environment of a pod's container. */
export function environmentOf(pod, objects): Record<string, string> {
  const env = {};
  for (const { name, value, valueFrom } of pod.spec.containers[0].env) {
    const secret = valueFrom?.secretKeyRef;
    env[name] = secret ? dataOf(objects, 'Secret', secret.name, secret.key) : expand(value, env);
  }
  return env;
}

function fill(volume, { objects, folder, claims }: Node): string {
  if (volume.persistentVolumeClaim) return claims[volume.persistentVolumeClaim.claimName];
  const path = mkdtempSync(join(folder, `${volume.name}-`));
  const files = volume.configMap ? { ...dataOf(objects, 'ConfigMap', volume.configMap.name) } : {};
  for (const { secret, configMap } of volume.projected?.sources ?? []) {
    const { name, items } = secret ?? configMap;
    for (const item of items)
      files[item.path] = dataOf(objects, secret ? 'Secret' : 'ConfigMap', name, item.key);
  }
  for (const [name, text] of Object.entries<string>(files))
    writeFileSync(join(path, name), text, { mode: 0o600 });
  return path;
}

/**
 * A pod's container as a process on this machine: its own command, arguments and environment, with only
 * hosts, ports and the paths of volumes replaced.
 */
export function processOf(pod, node: Node) {
  const [container] = pod.spec.containers;
  mkdirSync(node.folder, { recursive: true });
  const mounts = container.volumeMounts.map(({ name, mountPath, subPath = '' }) => {
    const volume = pod.spec.volumes.find((candidate) => candidate.name === name);
    return [mountPath, join(fill(volume, node), subPath)];
  });
  const replacements = { '0.0.0.0': '127.0.0.1', ...node.addresses, ...Object.fromEntries(mounts) };
  const escaped = Object.keys(replacements).map((text) => text.replaceAll('.', '\\.'));
  const pattern = new RegExp(`(?<![\\w.-])(${escaped.join('|')})(?![\\w.-])`, 'g');
  const local = (text: string) => text.replace(pattern, (found) => replacements[found]);

  const env = environmentOf(pod, node.objects);
  const [command, ...args] = [...container.command, ...container.args].map((text) =>
    local(expand(text, env)),
  );
  // What an image would bring: its programs and the certificates that it trusts.
  const image = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? '',
  };
  return {
    command: { shirabe: launcher, node: process.execPath }[command] ?? findProgram(command),
    args,
    env: {
      ...image,
      ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, local(value)])),
    },
  };
}
