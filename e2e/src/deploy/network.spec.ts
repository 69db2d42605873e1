import { expect, test } from '@jest/globals';
import { describeWith } from '@shirabe/testing';
import { componentOf, find, podsOf, PRODUCTION, render, tool } from './helm.ts';

function selects({ matchLabels, matchExpressions = [] }, { metadata: { labels } }) {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, values }) => values.includes(labels[key]))
  );
}

/** Every call between the release's pods that both ends' policies allow, as "caller → callee:port". */
function flows(objects) {
  const pods = Object.values(podsOf(objects));
  const allows = (pod, direction, side, other, port) => {
    const policies = objects.filter(
      ({ kind, spec }) => kind === 'NetworkPolicy' && selects(spec.podSelector, pod),
    );
    expect(policies.map(({ spec }) => spec.policyTypes)).toEqual([['Ingress', 'Egress']]);
    return (policies[0].spec[direction] ?? []).some(
      (rule) =>
        rule.ports.some((allowed) => allowed.port === port) &&
        (rule[side]?.some(({ podSelector }) => podSelector && selects(podSelector, other)) ?? true),
    );
  };
  return pods.flatMap((from) =>
    pods.flatMap((to) =>
      (to.spec.containers[0].ports ?? [])
        .map(({ containerPort }) => containerPort)
        .filter((port) => allows(from, 'egress', 'to', to, port) && allows(to, 'ingress', 'from', from, port))
        .map((port) => `${componentOf(from)} → ${componentOf(to)}:${port}`),
    ),
  );
}

/** Where else a component may call, as "peer:port". */
function outward(objects, component) {
  return find(objects, 'NetworkPolicy', component)
    .spec.egress.filter(({ to }) => !to?.[0].podSelector)
    .map(({ to, ports }) => {
      const peer =
        to?.[0].ipBlock?.cidr ?? Object.values(to?.[0].namespaceSelector.matchLabels ?? ['any'])[0];
      return `${peer}:${ports?.[0].port ?? 'any'}`;
    })
    .sort();
}

const DNS = 'any:53';
const outside = [{ ipBlock: { cidr: '203.0.113.0/24' } }];
const named = (port) => `203.0.113.0/24:${port}`;

describeWith(tool('helm'), 'the network policies', () => {
  test('inside the release, only the calls that Shirabe makes are allowed', async () => {
    const objects = await render({
      services: { 'legal-rag': { description: 'Contracts', store: 'qdrant' } },
      sync: [{ name: 'share', collection: 'docs', claim: 'share' }],
      networkPolicy: { clients: outside },
    });
    const services = ['gateway', 'router-agent', 'evaluator', 'research-rag', 'dev-rag', 'legal-rag'];
    expect(flows(objects).sort()).toEqual(
      [
        ...services.flatMap((service) => [`${service} → postgres:5432`, `${service} → nats:4222`]),
        'research-rag → qdrant:6333',
        'legal-rag → qdrant:6333',
        'dev-rag → chroma:8000',
        'sync-share → gateway:8700',
        'test → gateway:8700',
      ].sort(),
    );
  });

  test('by default nothing leaves but DNS and the download of the embedding model', async () => {
    const objects = await render();
    for (const name of ['gateway', 'router-agent', 'evaluator'])
      expect(outward(objects, name)).toEqual([DNS]);
    expect(outward(objects, 'dev-rag')).toEqual(['0.0.0.0/0:443', DNS]);
    expect(outward(await render({ embedding: { mirror: '' } }), 'dev-rag')).toEqual([DNS]);
  });

  test('each address in the values opens a way for the pods that call it, and for no others', async () => {
    const sync = (name, url) => ({ name, url, collection: 'docs' });
    const objects = await render(
      {
        networkPolicy: { outside },
        postgres: { url: 'postgres://shirabe@192.0.2.7/shirabe' },
        nats: { url: 'tls://a.example.com,tls://[2001:db8::1]:4333' },
        chat: { model: 'small', baseUrl: 'http://vllm.models.svc.cluster.local/v1' },
        embedding: { mirror: '' },
        config: { embedding_models: { large: { base_url: 'https://embed.example.com:8443/v1' } } },
        services: {
          gateway: { env: { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector:4318' } },
          evaluator: { env: { LANGSMITH_TRACING: true } },
        },
        sync: [
          sync('short', 'git@git.example.com:team/docs.git'),
          sync('long', 'ssh://git@git.example.com:2222/docs.git'),
          sync('web', 'https://git.example.com/docs.git'),
        ],
      },
      PRODUCTION,
    );
    const stores = [DNS, '192.0.2.7/32:5432', '2001:db8::1/128:4333', named(4222)];
    const expected = {
      gateway: [...stores, 'default:any'],
      'router-agent': [...stores, 'models:any'],
      evaluator: [...stores, 'models:any', named(443)],
      'research-rag': [...stores, named(6333), named(8443)],
      'dev-rag': [...stores, named(443), named(8443)],
      'sync-short': [DNS, named(22)],
      'sync-long': [DNS, named(2222)],
      'sync-web': [DNS, named(443)],
    };
    for (const [name, ways] of Object.entries(expected)) {
      expect({ [name]: outward(objects, name) }).toEqual({ [name]: ways.sort() });
    }
  });

  test('an empty list of peers closes a way instead of opening it to all', async () => {
    const objects = await render({
      networkPolicy: { outside: [], scrapers: [] },
      serviceMonitor: { enabled: true },
    });
    expect(outward(objects, 'dev-rag')).toEqual([DNS]);
    expect(find(objects, 'NetworkPolicy', 'dev-rag').spec.ingress).toBeUndefined();
  });
});
