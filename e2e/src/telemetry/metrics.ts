import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { describeWith, eventually, findProgram } from '@shirabe/testing';
import { form } from '../harness/api.ts';
import { services } from '../harness/deployment.ts';
import { paused } from '../harness/scripted-model.ts';
import { QUESTION } from '../suite/corpus.ts';
import type { Scene } from './scene.ts';

const promtool = { command: 'promtool', install: 'scripts/install-test-servers.sh' };

const read = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

/** The dashboard's queries, and the manual's alerts. */
function queries(): { expr: string; legendFormat?: string }[] {
  const { panels } = JSON.parse(read('deploy/helm/dashboards/shirabe.json'));
  const alerts = [...read('docs/observability.md').matchAll(/^ +expr: (.+)$/gm)].map(([, expr]) => ({
    expr,
  }));
  expect(alerts).not.toEqual([]);
  return [...panels.flatMap(({ targets = [] }) => targets), ...alerts];
}

export async function scrape(url: string): Promise<string> {
  const response = await fetch(`${url}/metrics`);
  expect(response.status).toBe(200);
  return response.text();
}

/** The sum of the series that start this way, or undefined if there are none. */
export function valueOf(page: string, series: string): number | undefined {
  const lines = page.split('\n').filter((line) => line.startsWith(`shirabe_${series}`));
  return lines.length > 0 ? lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0) : undefined;
}

export function metrics({ deployment, api, model }: Scene) {
  const pageOf = (service: string) => scrape(deployment.urlOf(service));
  const everything = async () => (await Promise.all(services.map(pageOf))).join('\n');

  async function expectRises<Result>(
    act: () => Promise<Result>,
    rises: (result: Result) => Record<string, number>,
  ) {
    const before = await everything();
    const expected = rises(await act());
    await eventually(async () => {
      const after = await everything();
      const rise = (series: string) => [series, valueOf(after, series) - (valueOf(before, series) ?? 0)];
      expect(Object.fromEntries(Object.keys(expected).map(rise))).toEqual(expected);
    });
  }

  test('a question counts once as a request, a run, a route and a rewrite, with its steps and tokens', () =>
    expectRises(
      () => api.ask('How many times is a fialed chrage retried?', { collections: ['development'] }),
      ({ usage }) => ({
        'http_requests_total{method="POST",route="/v1/ask",status="200"}': 1,
        'http_request_duration_seconds_count{method="POST",route="/v1/ask"}': 1,
        'runs_total{agent="answer",status="answered"}': 1,
        run_duration_seconds_count: 1,
        'step_duration_seconds_count{step="retrieve"}': 2,
        'rewrites_total{kind="spelling"}': 1,
        'routes_total{rag="development"}': 1,
        'chat_calls_total{model="scripted",outcome="ok"}': usage.model_calls,
        'chat_tokens_total{model="scripted",direction="input"}': usage.input_tokens,
        'chat_tokens_total{model="scripted",direction="output"}': usage.output_tokens,
      }),
    ));

  test('a chat model that fails counts as a failed call and a degraded run', () => {
    model.replies = [{ status: 401 }];
    return expectRises(
      () => api.ask(QUESTION),
      () => ({
        'chat_calls_total{model="scripted",outcome="failed"}': 1,
        'degradations_total{component="chat_model",code="model_failed"}': 1,
      }),
    );
  });

  test('documents count as ingested, unchanged or failed', () =>
    expectRises(
      async () => {
        await api.add(
          'research',
          form({ 'a.txt': 'Cathodes crack.', 'b.txt': 'Separators melt.', 'c.txt': ' ' }),
        );
        await api.add('research', form({ 'a.txt': 'Cathodes crack.' }));
      },
      () => ({
        'documents_total{owner="rag.research",outcome="ingested"}': 2,
        'documents_total{owner="rag.research",outcome="unchanged"}': 1,
        'documents_total{owner="rag.research",outcome="failed"}': 1,
      }),
    ));

  test('the backlog is zero when idle, and any process shows a run that is going', async () => {
    const running = 'jobs{owner="router",kind="run",status="running"}';
    const idle = await pageOf('evaluator');
    for (const queue of [
      '"router",kind="run"',
      '"rag.research",kind="ingest"',
      '"rag.development",kind="ingest"',
    ])
      for (const status of ['queued', 'running'])
        expect(valueOf(idle, `jobs{owner=${queue},status="${status}"}`)).toBe(0);

    const { reply, release } = paused('Failed charges ', 'are retried five times [1].');
    model.replies = [reply];
    const asked = api.ask(QUESTION);
    await eventually(async () => expect(valueOf(await pageOf('evaluator'), running)).toBe(1));
    release(undefined);
    await asked;
    expect(valueOf(await pageOf('evaluator'), running)).toBe(0);
  });

  test('a source that has stopped syncing shows, and the names of a restricted collection do not', async () => {
    await api.collection('layoffs', { service: 'research', groups: ['board'] });
    await api.add('layoffs', [{ id: 'layoffs.md', text: 'The Osaka plant closes in May.' }]);
    model.replies = ['The Osaka plant closes in May [1].'];
    expect((await api.ask('When does the Osaka plant close?')).route.collections).toContain('layoffs');
    await api.expect(404, 'GET', '/layoffs');

    async function source(name: string, ...reports: object[]) {
      const path = `/v1/collections/layoffs/sources/layoffs-${name}`;
      let summary = await api.expect(200, 'PUT', path, { ref: `/srv/layoffs/${name}` });
      for (const report of reports)
        summary = await api.expect(200, 'POST', `${path}/reports`, { due_in: 600, ...report });
      return summary;
    }
    const { last_success_at } = await source('silent', { status: 'ok', due_in: 1 });
    await source('retrying', { status: 'failed', error: 'No layoffs folder.' }, { status: 'syncing' });
    await source('sound', { status: 'ok' });
    await source('with-a-scan', { status: 'partial', error: 'One file failed.' });
    await source('only-added');

    const page = await eventually(async () => {
      const now = await pageOf('gateway');
      for (const status of ['ok', 'partial', 'failing', 'stopped'])
        expect(valueOf(now, `sources{rag="research",status="${status}"}`)).toBe(1);
      return now;
    });
    expect(valueOf(page, 'sources{rag="development"')).toBe(0);
    expect(valueOf(page, 'source_oldest_success_timestamp_seconds{rag="research"}')).toBe(
      Date.parse(last_success_at) / 1000,
    );
    expect(await everything()).not.toMatch(/layoffs|Osaka/i);
  });

  test('the dashboard and the alerts ask only for series and labels that exist', async () => {
    const lines = (await everything()).split('\n');
    // Prometheus adds these to every series.
    const targetLabels = ['namespace', 'instance'];
    for (const { expr, legendFormat = '' } of queries()) {
      const selectors = [...expr.matchAll(/((?:shirabe|process|nodejs)_\w+)(?:\{(.*?)\})?/g)];
      expect(selectors).not.toEqual([]);
      const grouped = [...expr.matchAll(/by \((.*?)\)/g)].flatMap(([, names]) => names.split(', '));
      const shown = legendFormat.match(/(?<=\{\{)\w+/g) ?? [];
      for (const [, name, matchers = ''] of selectors) {
        const series = lines.filter((line) => line.split(/[{ ]/)[0] === name).join('\n');
        const labels = [...grouped, ...shown, ...(matchers.match(/\w+(?=[=!])/g) ?? [])];
        const wanted = [
          name,
          ...labels.filter((label) => !targetLabels.includes(label)).map((label) => `${label}="`),
          ...(matchers.match(/\w+="[^"]+"/g) ?? []),
        ];
        expect({ expr, missing: wanted.filter((part) => !series.includes(part)) }).toEqual({
          expr,
          missing: [],
        });
      }
    }
  });

  describeWith(promtool, 'promtool', () =>
    test('Prometheus can parse every query', () => {
      const rules = queries().map(({ expr }, at) => ({
        record: `query_${at}`,
        expr: expr.replaceAll('$__rate_interval', '5m'),
      }));
      const file = join(deployment.home, 'rules.yaml');
      writeFileSync(file, JSON.stringify({ groups: [{ name: 'all', rules }] }));
      const said = execFileSync(findProgram(promtool.command), ['check', 'rules', file], {
        encoding: 'utf8',
      });
      expect(said).toContain(`SUCCESS: ${rules.length} rules found`);
    }),
  );
}
