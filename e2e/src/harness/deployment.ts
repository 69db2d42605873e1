import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { eventually, scratchFolder, startNats, type RunningNats } from '@shirabe/testing';
import { ADMIN_KEY, Api } from './api.ts';
import { launch } from './process.ts';

export type Mode = 'one process' | 'over NATS';

const services = ['gateway', 'router-agent', 'research-rag', 'dev-rag', 'evaluator'];

/** Real Shirabe processes on a data folder of their own: `up`, or five of `serve` on a real nats-server. */
export class Deployment {
  readonly api = new Api(() => this.urlOf('gateway'));
  readonly #running = new Map<string, ReturnType<typeof launch> & { url?: string }>();
  #nats?: RunningNats;
  #env = {};

  constructor(
    readonly mode: Mode,
    readonly home: string,
  ) {}

  /** The process that hosts a service. */
  #processOf(service: string) {
    return this.mode === 'one process' ? 'up' : service;
  }

  urlOf(service: string) {
    return this.#running.get(this.#processOf(service)).url;
  }

  /** Starts everything anew with these settings. JSON is YAML, so the config is written as it is. */
  async start({ config = {}, env = {} } = {}) {
    await Promise.all([...this.#running.keys()].map((name) => this.stop(name)));
    writeFileSync(join(this.home, 'config.yaml'), JSON.stringify(config));
    if (this.mode === 'over NATS') this.#nats ??= await startNats();
    this.#env = {
      SHIRABE_HOME: this.home,
      SHIRABE_ADMIN_KEY: ADMIN_KEY,
      SHIRABE_CONFIG: join(this.home, 'config.yaml'),
      SHIRABE_NATS_URL: this.#nats?.url ?? '',
      ...env,
    };
    await Promise.all(
      (this.mode === 'one process' ? ['up'] : services).map((service) => this.resume(service)),
    );
  }

  async resume(service: string) {
    const name = this.#processOf(service);
    const started: ReturnType<typeof launch> & { url?: string } = launch(
      name === 'up' ? ['up'] : ['serve', name],
      this.#env,
    );
    this.#running.set(name, started);
    started.url = await eventually(() => {
      const { stdout, stderr } = started.output;
      const url = /(?:listening on |"url":")(http:[^"\s]+)/.exec(stdout + stderr)?.[1];
      if (!url) throw new Error(`${name} did not start:\n${stderr}`);
      return url;
    });
  }

  stop(service: string, signal: NodeJS.Signals = 'SIGTERM') {
    const name = this.#processOf(service);
    const { child, ended } = this.#running.get(name);
    this.#running.delete(name);
    child.kill(signal);
    return ended;
  }

  async close() {
    await Promise.all([...this.#running.keys()].map((name) => this.stop(name, 'SIGKILL')));
    await this.#nats?.stop();
  }
}

/** A deployment for the enclosing suite. */
export function deploy(mode: Mode, settings?: () => Parameters<Deployment['start']>[0]) {
  afterAll(() => deployment.close());
  const deployment = new Deployment(mode, scratchFolder());
  beforeAll(() => deployment.start(settings?.()), 120_000);
  return deployment;
}
