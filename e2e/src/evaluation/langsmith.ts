import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { LANGSMITH_KEY, serve } from '../telemetry/collectors.ts';

/** A stand-in for LangSmith's datasets and experiments, with the routes that its real client calls. */
export function langSmithExperiments() {
  const held = { datasets: [], examples: [], sessions: [], runs: [], feedback: [] };

  async function addExamples(dataset_id: string, body: Response) {
    const added = new Map();
    for (const [name, part] of await body.formData()) {
      const [id, field] = name.split('.');
      const value = JSON.parse(await (part as File).text());
      added.set(id, { ...added.get(id), id, dataset_id, ...(field ? { [field]: value } : value) });
    }
    held.examples.push(...added.values());
    return { count: added.size, example_ids: [...added.keys()] };
  }

  async function reply(method: string, { pathname, searchParams }: URL, body: Response) {
    const [, kind, id] = pathname.replace('/v1/platform', '').split('/');
    if (kind === 'info') return { instance_flags: { dataset_examples_multipart_enabled: true } };
    if (method === 'POST' && id) return addExamples(id, body);
    if (method === 'POST')
      return held[kind][held[kind].push({ id: randomUUID(), ...(await body.json()) }) - 1];
    const one = held[kind].find((item) => item.id === id);
    if (method === 'PATCH') return Object.assign(one, { end_time: (await body.json()).end_time });
    if (kind === 'datasets') return held.datasets.filter(({ name }) => name === searchParams.get('name'));
    return one ?? held.examples.filter(({ dataset_id }) => dataset_id === searchParams.get('dataset'));
  }

  const url = serve(async (request, response) => {
    const { method, headers } = request;
    const body = new Response(await buffer(request), {
      headers: { 'content-type': headers['content-type'] ?? '' },
    });
    if (headers['x-api-key'] !== LANGSMITH_KEY) return void response.writeHead(403).end('Forbidden');
    const replied = await reply(method, new URL(request.url, url()), body);
    response.setHeader('content-type', 'application/json').end(JSON.stringify(replied));
  });
  return { held, env: () => ({ LANGSMITH_ENDPOINT: url(), LANGSMITH_API_KEY: LANGSMITH_KEY }) };
}
