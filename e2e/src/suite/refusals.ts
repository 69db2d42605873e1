import { describe, expect, test } from '@jest/globals';
import { form, type Api } from '../harness/api.ts';

async function expectProblem(response: Response, status: number, code: string, detail: RegExp) {
  expect(response.headers.get('content-type')).toMatch(/^application\/problem\+json/);
  expect(await response.json()).toMatchObject({ status, code, detail: expect.stringMatching(detail) });
  expect(response.status).toBe(status);
}

const DOCUMENTS = '/v1/collections/research/documents';

export function refusals(api: Api) {
  describe('the gateway', () => {
    test('describes every route, and each one under /v1 and /mcp needs a key', async () => {
      const document = await (await fetch(`${api.url()}/openapi.json`)).json();
      const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
        Object.keys(methods).map((method) => [method.toUpperCase(), path]),
      );
      expect(routes).toEqual(
        expect.arrayContaining([
          ['POST', '/v1/ask'],
          ['GET', '/v1/jobs/{id}'],
          ['GET', '/readyz'],
        ]),
      );
      const upload = document.paths['/v1/collections/{name}/documents'].post.requestBody;
      expect(Object.keys(upload.content)).toEqual(['application/json', 'multipart/form-data']);
      expect(document.components.schemas.Run.properties.grade.anyOf).toContainEqual({ type: 'null' });
      for (const [, name] of JSON.stringify(document).matchAll(/#\/components\/schemas\/(\w+)/g)) {
        expect(document.components.schemas).toHaveProperty(name);
      }
      for (const [method, path] of routes) {
        const response = await api.fetch(method, path.replace(/\{\w+\}/g, 'x'), undefined, {
          headers: { authorization: 'Bearer wrong' },
        });
        if (/^\/v1\/(models|chat)/.test(path)) expect(response.status).toBe(401);
        else if (/^\/(v1|mcp)/.test(path)) await expectProblem(response, 401, 'unauthorized', /key/);
        else expect(response.status).toBe(path.startsWith('/shared') ? 404 : 200);
      }
      expect(await (await fetch(`${api.url()}/docs`)).text()).toContain('Shirabe API');
    });

    test('starts with the two collections', async () => {
      expect((await api.get('/v1/collections')).items).toMatchObject([
        { name: 'development', service: 'development' },
        { name: 'research', service: 'research' },
      ]);
    });

    test.each([
      ['a blank question', 'POST', '/v1/ask', { question: ' ' }, 400, 'invalid_request', /question/],
      [
        'a question that is too long',
        'POST',
        '/v1/ask',
        { question: 'a'.repeat(9000) },
        400,
        'invalid_request',
        /8000/,
      ],
      [
        'a misspelt field',
        'POST',
        '/v1/ask',
        { question: 'a', colections: [] },
        400,
        'invalid_request',
        /colections/,
      ],
      ['no body', 'POST', '/v1/ask', undefined, 400, 'invalid_request', /object/],
      [
        'an unknown collection',
        'POST',
        '/v1/ask',
        { question: 'a', collections: ['nope'] },
        404,
        'not_found',
        /nope/,
      ],
      ['too many hits', 'POST', '/v1/search', { query: 'a', k: 101 }, 400, 'invalid_request', /k: .*100/],
      [
        'a body that is too large',
        'POST',
        '/v1/grade',
        { answer: 'a', sources: ['a'.repeat(800_000)] },
        413,
        'too_large',
        /768 KB/,
      ],
      [
        'a taken name',
        'POST',
        '/v1/collections',
        { name: 'research', description: '' },
        409,
        'already_exists',
        /research/,
      ],
      [
        'an unknown service',
        'POST',
        '/v1/collections',
        { name: 'a', description: '', service: 'b' },
        400,
        'invalid_request',
        /development, research/,
      ],
      [
        'a document with no text',
        'POST',
        DOCUMENTS,
        { documents: [{ id: 'a' }] },
        400,
        'invalid_request',
        /documents\.0\.text/,
      ],
      [
        'a date that is none',
        'POST',
        DOCUMENTS,
        { documents: [{ id: 'a', text: 'a', modified_at: '01/02/2026' }] },
        400,
        'invalid_request',
        /ISO 8601/,
      ],
      ['a form with no file', 'POST', DOCUMENTS, form({}, { id: 'a' }), 400, 'invalid_request', /no file/],
      [
        'one id for two files',
        'POST',
        DOCUMENTS,
        form({ 'a.md': 'a', 'b.md': 'b' }, { id: 'a' }),
        400,
        'invalid_request',
        /one for each/,
      ],
      ['a made-up cursor', 'GET', '/v1/runs?cursor=zzz', undefined, 400, 'invalid_request', /cursor/],
      ['an unknown run', 'GET', '/v1/runs/nope/events', undefined, 404, 'not_found', /nope/],
      ['an unknown job', 'GET', '/v1/jobs/nope', undefined, 404, 'not_found', /nope/],
      ['an unknown route', 'GET', '/v1/nope', undefined, 404, 'not_found', /no route/],
      ['a broken escape', 'GET', '/v1/collections/%E0%A4%A', undefined, 400, 'invalid_request', /url/],
    ])('refuses %s with a problem document', async (_, method, path, body, status, code, detail) => {
      await expectProblem(await api.fetch(method, path, body), status, code, detail);
    });

    const deep = `{"documents":[{"id":"a","text":"a","metadata":${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}}]}`;
    test.each([
      ['broken JSON', 'application/json', '{"documents":', 400, 'invalid_request', /not JSON/],
      [
        'bytes that are not UTF-8',
        'application/json',
        new Uint8Array([0x22, 0x93, 0xfa, 0x22]),
        400,
        'invalid_request',
        /UTF-8/,
      ],
      ['deep nesting', 'application/json', deep, 400, 'invalid_request', /nest/],
      [
        'a form that is cut short',
        'multipart/form-data; boundary=x',
        '--x\r\nContent-Dis',
        400,
        'invalid_request',
        /form/,
      ],
      [
        'another media type',
        'application/x-www-form-urlencoded',
        'a=b',
        415,
        'unsupported_format',
        /application\/json/,
      ],
    ])('refuses %s with a problem document', async (_, type, body, status, code, detail) => {
      await expectProblem(
        await api.fetch('POST', DOCUMENTS, undefined, { body, headers: { 'content-type': type } }),
        status,
        code,
        detail,
      );
    });
  });
}
