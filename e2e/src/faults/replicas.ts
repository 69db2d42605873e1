import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { services, type Deployment } from '../harness/deployment.ts';
import { startLoad } from './load.ts';

/** Two replicas of each service, which come and go under load. */
export function replicas(deployment: Deployment) {
  let load: ReturnType<typeof startLoad>;
  beforeEach(async () => {
    load = startLoad(deployment.api);
    await load.carryOn();
  });
  afterEach(() => load.stop());

  // CI kills them all in one go. TEST_EACH_FAULT=1 also kills each alone.
  const behindGateway = services.slice(1);
  const victims = [
    behindGateway,
    ...(process.env.TEST_EACH_FAULT === '1' ? behindGateway.map((one) => [one]) : []),
  ];
  test.each(victims.map((names) => [names.join(', '), names]))(
    'kill -9 of a replica of %s loses no document and fails no question',
    async (_, names) => {
      await Promise.all(names.map((name) => deployment.stop(name, 'SIGKILL')));
      await load.carryOn();
      expect(await load.stop()).toEqual([]);
      await load.expectNothingLost();
      await Promise.all(names.map((name) => deployment.resume(name)));
    },
  );

  test('a rolling restart of all five fails no request', async () => {
    for (const [suffix, other] of [
      ['', '#2'],
      ['#2', ''],
    ]) {
      // As Kubernetes does, which takes a pod out of its Service and pauses before it stops it.
      deployment.gateway = `gateway${other}`;
      await load.carryOn();
      const names = services.map((name) => name + suffix);
      const ended = await Promise.all(names.map((name) => deployment.stop(name)));
      expect(ended.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
      await Promise.all(names.map((name) => deployment.resume(name)));
      for (const name of names)
        await eventually(async () =>
          expect((await fetch(`${deployment.urlOf(name)}/readyz`)).status).toBe(200),
        );
    }
    await load.carryOn();
    expect(await load.stop()).toEqual([]);
    await load.expectNothingLost();
  });
}
