import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { fileURLToPath } from 'node:url';
import { findProgram, type Program } from '@shirabe/testing';
import { parseAllDocuments } from 'yaml';

export const CHART = fileURLToPath(new URL('../../../deploy/helm', import.meta.url));
export const PRODUCTION = ['--values', `${CHART}/values-production.yaml`];

export function tool(command: string): Program {
  return { command, install: 'scripts/install-test-servers.sh' };
}

/** A tool's standard output. It fails on anything that the tool warns of, too. */
export function run(command: string, args: string[], input = '', env = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env: { PATH: process.env.PATH, ...env }, maxBuffer: Infinity };
    const child = execFile(findProgram(command), args, options, (error, stdout, stderr) => {
      if (error || stderr) reject(new Error(stderr + (error ? stdout || error.code : '')));
      else resolve(stdout);
    });
    // A tool that reads no input may be gone before it is written.
    child.stdin.on('error', () => undefined).end(input);
  });
}

/** As `helm template` renders the chart, with no cluster to ask. */
export async function render(values = {}, flags: string[] = []) {
  const args = ['template', 'shirabe', CHART, '--kubeconfig', devNull, ...flags, '--values', '-'];
  const documents = parseAllDocuments(await run('helm', args, JSON.stringify(values)));
  return documents.map((document) => document.toJS());
}

export function componentOf({ metadata }): string {
  return metadata.labels?.['app.kubernetes.io/component'];
}

export function find(objects, kind: string, component: string) {
  return objects.find((object) => object.kind === kind && componentOf(object) === component);
}

/** The pod that each workload would start, by component. */
export function podsOf(objects) {
  const pods = objects.map((object) =>
    object.kind === 'Pod' ? object : (object.spec?.jobTemplate ?? object).spec?.template,
  );
  return Object.fromEntries(pods.filter(Boolean).map((pod) => [componentOf(pod), pod]));
}

export function reference(secret: string, key: string) {
  return { secret, key };
}
