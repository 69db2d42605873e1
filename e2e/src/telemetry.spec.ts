import { describe, expect, test } from '@jest/globals';
import { describeWith, natsServer, postgresServer, scratchFolder, startPostgres } from '@shirabe/testing';
import { Deployment } from './harness/deployment.ts';
import { commands } from './telemetry/commands.ts';
import { logs } from './telemetry/logs.ts';
import { metrics, scrape, valueOf } from './telemetry/metrics.ts';
import { runTrees } from './telemetry/run-trees.ts';
import { scene } from './telemetry/scene.ts';
import { spans } from './telemetry/spans.ts';
import { takeover } from './telemetry/takeover.ts';

describeWith(natsServer, 'five processes over NATS', () => {
  const traced = scene('over NATS');
  describe('OpenTelemetry', () => spans(traced));
  describe('LangSmith', () => runTrees(traced));
  describe('metrics', () => metrics(traced));
  describe('logs', () => logs(traced));
  describe('faults', () => takeover(traced));
});

describe('a command', commands);

describeWith(postgresServer, 'on PostgreSQL', () => {
  const deployment = new Deployment('one process', scratchFolder());

  test('/metrics answers while the database is down, and does not pass the backlog off as empty', async () => {
    const postgres = await startPostgres();
    try {
      await deployment.start({ env: { SHIRABE_DATABASE_URL: await postgres.createDatabase() } });
      const figures = async () => {
        const page = await scrape(deployment.urlOf('gateway'));
        return ['database_up', 'jobs{', 'sources{', 'runs_total'].map((series) => valueOf(page, series));
      };
      expect(await figures()).toEqual([1, 0, 0, 0]);
      await postgres.pause();
      expect(await figures()).toEqual([0, undefined, undefined, 0]);
    } finally {
      await deployment.close();
      await postgres.stop();
    }
  });
});
