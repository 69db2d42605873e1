import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { limits, ROUTER_ADDRESS } from '@shirabe/contracts';
import { describeWith, scratchFolder } from '@shirabe/testing';
import { CHART, find, podsOf, PRODUCTION, reference, render, run, tool } from './helm.ts';

const git = { name: 'docs', collection: 'docs', url: 'https://git.example.com/docs.git' };
const keda = { enabled: true, prometheusUrl: 'http://prometheus.monitoring.svc:9090' };

describeWith(tool('helm'), "the chart's values", () => {
  test.each([
    [{ ingres: {} }, "'ingres' not allowed"],
    [{ networkPolicy: null }, "missing property 'networkPolicy'"],
    [{ image: { repository: 'example.com/shirabe:1.0' } }, '/image/repository'],
    [{ services: { gateway: { replica: 2 } } }, "'replica' not allowed"],
    [{ services: { gatway: {} } }, "'gatway' does not match"],
    [{ services: { 'legal-rag': { store: 'qdrant' } } }, "missing property 'description'"],
    [{ services: { 'dev-rag': { store: 'qdrant' } } }, "one of 'chroma', 'database'"],
    [{ services: { 'development-rag': { store: 'qdrant', description: 'x' } } }, 'Choose another name'],
    [{ defaults: { maxUnavailable: 0 } }, '/defaults/maxUnavailable'],
    [{ defaults: { drainSeconds: 10 } }, '/defaults/drainSeconds'],
    [{ defaults: { autoscaling: { enabled: true, minReplicas: 5 } } }, 'minReplicas above maxReplicas'],
    [{ defaults: { replicas: 9 } }, 'may open 600 connections'],
    [{ chat: { apiKey: 'sk-1' } }, '/chat/apiKey'],
    [{ config: { chat: { model: 'small' } } }, 'Set the value chat.model'],
    [{ config: { embedding_models: { large: { api_key: 'sk-1' } } } }, 'Use api_key_env'],
    [{ postgres: { url: 'postgres://me:pw@db.example.com/x' } }, 'postgres.url holds a credential'],
    [{ qdrant: { key: reference('a', 'b') } }, 'set qdrant.url too'],
    [{ ingress: { enabled: true } }, 'needs ingress.host'],
    [{ keda: { enabled: true } }, 'needs keda.prometheusUrl'],
    [{ sync: [{ ...git, schedule: '0 9 * * 1-5' }] }, 'needs an interval'],
    [{ sync: [git, git] }, 'Two entries of sync are named docs'],
    [{ sync: [{ ...git, claim: 'share' }] }, 'needs one source'],
    [{ sync: [{ ...git, url: 'https://token@git.example.com/x' }] }, 'holds a credential'],
    [{ sync: [{ ...git, sshKey: reference('a', 'b') }] }, 'knownHosts'],
  ])('%j is refused with the reason', async (values, reason) => {
    await expect(render(values)).rejects.toThrow(reason);
  });

  test('with existingSecret every rendering is the same, as GitOps needs', async () => {
    const values = { existingSecret: 'mine' };
    expect(await render(values)).toEqual(await render(values));
    expect(await render()).not.toEqual(await render());
  });

  test('each pod gets only the secrets that it needs', async () => {
    const objects = await render({
      chat: { model: 'small', apiKey: reference('models', 'chat') },
      embedding: { env: { EMBEDDING_KEY: reference('models', 'embedding') } },
      sync: [{ ...git, token: reference('git', 'token'), key: reference('git', 'writer') }],
    });
    const keys = Object.entries(podsOf(objects)).map(([name, { spec }]) => [
      name,
      spec.containers[0].env.flatMap(({ valueFrom }) => valueFrom?.secretKeyRef.key ?? []).sort(),
    ]);
    const stores = ['nats-password', 'postgres-password'];
    expect(Object.fromEntries(keys)).toEqual({
      gateway: ['admin-key', ...stores],
      'router-agent': ['chat', ...stores],
      evaluator: ['chat', ...stores],
      'research-rag': ['embedding', ...stores, 'qdrant-key'],
      'dev-rag': ['embedding', ...stores],
      postgres: ['postgres-password'],
      nats: ['nats-password'],
      qdrant: ['qdrant-key'],
      chroma: [],
      'sync-docs': ['token', 'writer'],
      test: ['admin-key'],
    });
  });

  test("a service's own values win over the defaults, even false and zero", async () => {
    const own = { replicas: 0, preStopSeconds: 0, autoscaling: { enabled: false }, env: { LEVEL: 'own' } };
    const objects = await render(
      { defaults: { env: { LEVEL: 'all' } }, services: { evaluator: own } },
      PRODUCTION,
    );
    expect(find(objects, 'HorizontalPodAutoscaler', 'evaluator')).toBeUndefined();
    expect(find(objects, 'Deployment', 'evaluator').spec.replicas).toBe(0);
    const { evaluator, gateway } = podsOf(objects);
    expect(evaluator.spec.terminationGracePeriodSeconds).toBe(30);
    expect(evaluator.spec.containers[0].env).toContainEqual({ name: 'LEVEL', value: 'own' });
    expect(gateway.spec.terminationGracePeriodSeconds).toBe(135);
    expect(gateway.spec.containers[0].env).toContainEqual({ name: 'LEVEL', value: 'all' });
    expect(gateway.spec.containers[0].lifecycle).toEqual({ preStop: { sleep: { seconds: 5 } } });
  });

  test('a sync tells Shirabe how often to expect it', async () => {
    const intervals = { '*/5 * * * *': '5m', '10 * * * *': '1h', '0 */6 * * *': '6h', '@daily': '1d' };
    const sync = Object.keys(intervals).map((schedule, n) => ({ ...git, name: `s${n}`, schedule }));
    const pods = podsOf(await render({ sync: [...sync, { ...git, name: 's4', interval: '3d' }] }));
    for (const [n, interval] of [...Object.values(intervals), '3d'].entries()) {
      expect(pods[`sync-s${n}`].spec.containers[0].args).toContain(`--interval=${interval}`);
    }
  });

  test('a vector store that no service uses is not run', async () => {
    const objects = await render({ services: { 'research-rag': { store: 'database' }, 'dev-rag': null } });
    expect(JSON.stringify(objects.filter(({ kind }) => kind !== 'Secret'))).not.toMatch(/qdrant|chroma/i);
  });

  test('the Ingress takes the largest upload, and publishes the API but not the metrics', async () => {
    const { metadata, spec } = find(await render({}, PRODUCTION), 'Ingress', 'gateway');
    const megabytes = parseInt(metadata.annotations['nginx.ingress.kubernetes.io/proxy-body-size']);
    expect(megabytes * 2 ** 20).toBeGreaterThan(limits.uploadBytes);
    const isPublished = (url) =>
      spec.rules[0].http.paths.some(({ path, pathType }) =>
        pathType === 'Exact' ? url === path : url.startsWith(path),
      );
    const wanted = ['/', '/assets/index.js', '/sign-in', '/sign-in/link', '/v1/ask'];
    expect([...wanted, '/metrics', '/readyz'].filter(isPublished)).toEqual(wanted);
  });

  test("the chart's version is the package's", async () => {
    const { version } = JSON.parse(readFileSync(join(CHART, '../../package.json'), 'utf8'));
    expect(podsOf(await render()).gateway.spec.containers[0].image).toBe(`localhost/shirabe:${version}`);
  });
});

describeWith(tool('promtool'), 'scaling with KEDA', () => {
  const folder = scratchFolder();

  test('a service scales on its own jobs, each counted once, and never under two autoscalers', async () => {
    const objects = await render({ keda, serviceMonitor: { enabled: true } }, PRODUCTION);
    const scaled = (kind) =>
      objects.filter((object) => object.kind === kind).map(({ metadata }) => metadata.name);
    expect(scaled('HorizontalPodAutoscaler')).toEqual(['shirabe-evaluator', 'shirabe-gateway']);
    expect(scaled('ScaledObject')).toEqual([
      'shirabe-dev-rag',
      'shirabe-research-rag',
      'shirabe-router-agent',
    ]);

    const [target] = find(objects, 'ServiceMonitor', 'metrics').spec.targetLabels;
    const jobs = (release, pod, owner, status, values) => ({
      series: `shirabe_jobs{namespace="default", ${target.replace(/\W/g, '_')}="${release}", pod="${pod}", owner="${owner}", kind="any", status="${status}"}`,
      values,
    });
    const input_series = [
      ...['a', 'b'].map((pod) => jobs('shirabe', pod, 'rag.development', 'queued', '5')),
      ...['a', 'b'].map((pod) => jobs('shirabe', pod, 'rag.development', 'running', '2')),
      jobs('shirabe', 'c', ROUTER_ADDRESS, 'running', '3'),
      jobs('another', 'd', 'rag.development', 'queued', '100'),
    ];
    const promql_expr_test = Object.entries({ 'dev-rag': 7, 'router-agent': 3 }).map(([service, value]) => ({
      expr: find(objects, 'ScaledObject', service).spec.triggers.at(-1).metadata.query,
      exp_samples: [{ labels: '{}', value }],
    }));
    const file = join(folder, 'query.yaml');
    writeFileSync(file, JSON.stringify({ tests: [{ interval: '1m', input_series, promql_expr_test }] }));
    expect(await run('promtool', ['test', 'rules', file])).toContain('SUCCESS');
  });
});
