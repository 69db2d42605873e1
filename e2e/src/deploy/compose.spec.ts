import { devNull } from 'node:os';
import { expect, test } from '@jest/globals';
import { describeWith } from '@shirabe/testing';
import { CHART, podsOf, render, run, tool } from './helm.ts';

async function compose(env) {
  const args = ['--file', `${CHART}/../compose.yaml`, '--env-file', devNull, 'config', '--format', 'json'];
  return JSON.parse(await run('docker-compose', args, '', env)).services;
}

describeWith(tool('docker-compose'), 'the Compose file', () => {
  test("it runs the chart's services and stores, and publishes only the gateway, on loopback", async () => {
    const services = await compose({ SHIRABE_ADMIN_KEY: 'key', SHIRABE_STORE_PASSWORD: 'password' });
    const { test: _test, ...pods } = podsOf(await render());
    expect(Object.keys(services).sort()).toEqual(Object.keys(pods).sort());
    for (const [name, { spec }] of Object.entries(pods)) {
      const [{ image, command, args }] = spec.containers;
      expect(services[name]).toMatchObject(command?.[0] === 'shirabe' ? { command: args } : { image });
    }
    expect(Object.values(services).flatMap(({ ports }) => ports ?? [])).toMatchObject([
      { host_ip: '127.0.0.1', target: 8700 },
    ]);
  });

  test('it has no default password', async () => {
    await expect(compose({ SHIRABE_ADMIN_KEY: 'key' })).rejects.toThrow('SHIRABE_STORE_PASSWORD');
  });
});
