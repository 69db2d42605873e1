import { expect } from '@jest/globals';
import { eventually } from '@shirabe/testing';

export const ADMIN_KEY = 'test-admin-key';

/** The gateway, as a program outside would call it. */
export class Api {
  constructor(readonly url: () => string) {}

  fetch(method: string, path: string, body?: unknown, init: RequestInit = {}) {
    const isJson = body !== undefined && !(body instanceof FormData);
    return fetch(this.url() + path, {
      method,
      body: isJson ? JSON.stringify(body) : (body as FormData),
      ...init,
      headers: {
        authorization: `Bearer ${ADMIN_KEY}`,
        ...(isJson && { 'content-type': 'application/json' }),
        ...init.headers,
      },
    });
  }

  /** The reply's body, once its status is the expected one. */
  async expect(status: number, method: string, path: string, body?: unknown) {
    const response = await this.fetch(method, path, body);
    const text = await response.text();
    expect(`${response.status} ${response.status === status ? '' : text}`).toBe(`${status} `);
    return text ? JSON.parse(text) : undefined;
  }

  get(path: string) {
    return this.expect(200, 'GET', path);
  }

  ask(question: string, more = {}) {
    return this.expect(200, 'POST', '/v1/ask', { question, ...more });
  }

  search(query: string, more = {}) {
    return this.expect(200, 'POST', '/v1/search', { query, ...more });
  }

  async found(query: string, more = {}): Promise<string[]> {
    return (await this.search(query, more)).hits.map((hit) => hit.document_id);
  }

  collection(name: string, more = {}) {
    return this.expect(201, 'POST', '/v1/collections', { name, description: '', ...more });
  }

  async send(collection: string, documents: object[] | FormData): Promise<string> {
    const body = documents instanceof FormData ? documents : { documents };
    return (await this.expect(202, 'POST', `/v1/collections/${collection}/documents`, body)).job_id;
  }

  finished(jobId: string) {
    return eventually(async () => {
      const job = await this.get(`/v1/jobs/${jobId}`);
      expect(job.status).toBe('done');
      return job;
    });
  }

  async add(collection: string, documents: object[] | FormData) {
    return this.finished(await this.send(collection, documents));
  }

  ended(runId: string) {
    return eventually(async () => {
      const run = await this.get(`/v1/runs/${runId}`);
      expect(run.status).not.toBe('running');
      return run;
    });
  }

  /** Every [n] is a citation, every citation is used, and every quote stands where it says. */
  async expectRealCitations(run) {
    const markers = [...run.answer.matchAll(/\[(\d+)\]/g)].map(([, n]) => Number(n));
    expect([...new Set(markers)]).toEqual(run.citations.map(({ n }) => n));
    expect(markers).not.toHaveLength(0);
    for (const { collection, document_id, quote, location } of run.citations) {
      const { text } = await this.get(documentPath(collection, document_id));
      expect(quote).not.toBe('');
      expect(text.slice(location.start, location.end)).toBe(quote);
    }
  }
}

export function documentPath(collection: string, id: string) {
  return `/v1/collections/${collection}/documents/${encodeURIComponent(id)}`;
}

export function form(files: Record<string, string | Uint8Array>, fields: Record<string, string> = {}) {
  const data = new FormData();
  for (const [name, content] of Object.entries(files)) data.append('file', new File([content], name));
  for (const [name, value] of Object.entries(fields)) data.append(name, value);
  return data;
}

export async function* serverSentEvents(response: Response) {
  let unread = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (unread + text).split('\n\n');
    unread = blocks.pop();
    for (const block of blocks) {
      const [, id, event, data] = /^id: (\d+)\nevent: (\w+)\ndata: (.*)$/.exec(block) ?? [];
      if (event) yield { id: Number(id), event, data: JSON.parse(data) };
    }
  }
}
