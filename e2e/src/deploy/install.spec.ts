import { expect, test } from '@jest/globals';
import { describeWith, scratchFolder } from '@shirabe/testing';
import { parse } from 'yaml';
import { cluster } from './cluster.ts';
import { componentOf, find, podsOf, PRODUCTION, reference, tool } from './helm.ts';
import { processOf } from './kubelet.ts';

const SERVICES = ['dev-rag', 'evaluator', 'gateway', 'research-rag', 'router-agent'];
const STORES = ['chroma', 'nats', 'postgres', 'qdrant'];
const folder = scratchFolder();

const ofKind = (objects, kind) => objects.filter((object) => object.kind === kind);
const components = (objects, kind) => ofKind(objects, kind).map(componentOf).sort();

/** The workloads whose pods an upgrade replaces. */
function rolled(before, after) {
  const [old, current] = [podsOf(before.objects), podsOf(after.objects)];
  return Object.keys(current)
    .filter((name) => JSON.stringify(old[name]) !== JSON.stringify(current[name]))
    .sort();
}

/** Pod Security only warns about a workload, and enforces on its pods. */
function admit({ kubectl }, pods) {
  const items = pods.map(({ metadata, spec }, n) => {
    const mounted = spec.containers[0].volumeMounts.map(({ name }) => name);
    const claimed = mounted.includes('data')
      ? [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }]
      : [];
    return {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...metadata, name: `pod-${n}` },
      spec: { ...spec, volumes: [...spec.volumes, ...claimed] },
    };
  });
  return kubectl(['create', '--dry-run=server', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
}

describeWith(tool('kube-apiserver'), 'the chart on a real API server', () => {
  const release = cluster();

  test('the defaults install alone, and Pod Security "restricted" admits every pod', async () => {
    const shirabe = await release();
    const { objects } = await shirabe.deploy();
    expect(components(objects, 'Deployment')).toEqual(SERVICES);
    expect(components(objects, 'StatefulSet')).toEqual(STORES);
    expect(components(objects, 'PodDisruptionBudget')).toEqual(SERVICES);

    const pods = podsOf(objects);
    await admit(shirabe, Object.values(pods));
    for (const { spec } of Object.values(pods)) {
      expect(spec).toMatchObject({
        enableServiceLinks: false,
        automountServiceAccountToken: false,
        containers: [{ securityContext: { readOnlyRootFilesystem: true } }],
      });
    }
    pods.gateway.spec.securityContext.runAsUser = 0;
    await expect(admit(shirabe, [pods.gateway])).rejects.toThrow('violates PodSecurity');
  });

  test('an upgrade keeps the generated secrets, and restarts only the pods whose settings changed', async () => {
    const shirabe = await release();
    const setKey = (key) => shirabe.apply('Secret', { name: 'chat' }, { stringData: { key } });
    const values = { chat: { model: 'small', apiKey: reference('chat', 'key') } };
    await setKey('first');
    const installed = await shirabe.deploy(values);
    const keys = ({ objects }) => objects.find(({ metadata }) => metadata.name === 'shirabe-keys').data;
    expect(new Set(Object.values(keys(installed))).size).toBe(4);

    await setKey('second');
    const rotated = await shirabe.deploy(values);
    expect(rolled(installed, rotated)).toEqual(['evaluator', 'router-agent']);

    const configured = await shirabe.deploy({ ...values, config: { answer: { deadline_seconds: 60 } } });
    expect(rolled(rotated, configured)).toEqual(SERVICES);
    expect(keys(configured)).toEqual(keys(installed));
  });

  test("a database's volume is never left without its password", async () => {
    const shirabe = await release();
    const keys = () => shirabe.kubectl(['get', 'secret/shirabe-keys', '--output=jsonpath={.data}']);
    await shirabe.deploy();
    const first = await keys();
    // As the StatefulSet's controller would.
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    await shirabe.apply('PersistentVolumeClaim', { name: 'data-shirabe-postgres-0' }, { spec });

    await shirabe.uninstall();
    await shirabe.deploy();
    expect(await keys()).toBe(first);

    await shirabe.kubectl(['delete', 'secret/shirabe-keys']);
    await expect(shirabe.deploy()).rejects.toThrow('Restore the Secret');
  });

  test("the production values install, and an upgrade leaves an autoscaler's count alone", async () => {
    const shirabe = await release();
    const { notes, objects } = await shirabe.deploy({}, PRODUCTION);
    expect(components(objects, 'HorizontalPodAutoscaler')).toEqual(SERVICES);
    expect(ofKind(objects, 'StatefulSet')).toEqual([]);
    expect(ofKind(objects, 'Secret').map(({ type }) => type)).toEqual(['helm.sh/release.v1']);
    expect(notes).toContain('PostgreSQL must allow 300 connections');
    await admit(shirabe, Object.values(podsOf(objects)));

    await shirabe.kubectl(['scale', 'deployment/shirabe-dev-rag', '--replicas=3']);
    const upgraded = await shirabe.deploy({ image: { tag: 'next' } }, PRODUCTION);
    expect(find(upgraded.objects, 'Deployment', 'dev-rag').spec).toMatchObject({
      replicas: 3,
      template: { spec: { containers: [{ image: 'registry.example.com/shirabe:next' }] } },
    });
  });

  test('the longest and oddest names install, and what a user wrote reaches the process as written', async () => {
    const text = '--yes: "$(PGPASSWORD)" costs $$5 {{ .Release.Name }} # 契約 \\n\n\t- \'x\'\n';
    const service = `${'a'.repeat(20)}-rag`;
    const name = 'b'.repeat(19);
    const config = {
      embedding: { query_prefix: text, passage_prefix: 'no' },
      chat: { max_input_tokens: 2e6 },
    };
    const shirabe = await release('1.'.padEnd(53, '0'));
    await shirabe.apply('Secret', { name: '123' }, { stringData: { true: 'a key' } });
    const { objects } = await shirabe.deploy({
      config,
      services: {
        [service]: { description: text, store: 'database', env: { TEXT: text, N: 2e6, NO: false } },
      },
      sync: [
        {
          name,
          collection: '契約',
          moved: true,
          description: text,
          groups: ['on', 'a b'],
          url: 'git@git.example.com:a/b.git',
          sshKey: reference('123', 'true'),
          knownHosts: reference('123', 'true'),
        },
      ],
    });
    const pods = podsOf(objects);
    await admit(shirabe, Object.values(pods));
    // Their controllers add 11 characters to make a label, which may have 63.
    for (const { metadata } of ofKind(objects, 'StatefulSet')) expect(metadata.name.length).toBeLessThan(53);

    const rag = processOf(pods[service], { objects, folder });
    expect(rag.args).toContain(text);
    expect(rag.env).toMatchObject({ TEXT: text, N: '2000000', NO: 'false' });
    expect(parse(find(objects, 'ConfigMap', 'config').data['config.yaml'])).toEqual(config);
    expect(processOf(pods[`sync-${name}`], { objects, folder }).args).toEqual([
      'sync',
      '--interval=15m',
      `--description=${text}`,
      '--groups=on,a b',
      `--name=${name}`,
      '--moved',
      '--',
      '契約',
      'git@git.example.com:a/b.git',
    ]);
  });
});
