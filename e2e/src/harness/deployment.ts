import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import { eventually, scratchFolder, type RunningServer } from '@shirabe/testing';
import { ADMIN_KEY, Api } from './api.ts';
import { launch, shirabe } from './process.ts';
import { startCluster, startNatsAlone } from './servers.ts';

/** `over NATS` shares one SQLite file, and `cluster` has PostgreSQL, Qdrant and Chroma too. */
export type Mode = 'one process' | 'over NATS' | 'cluster';

export const services = ['gateway', 'router-agent', 'research-rag', 'dev-rag', 'evaluator'];

/** Real Shirabe processes on stores of their own: `up`, or five of `serve`. A further replica is `SERVICE#2`. */
export class Deployment {
  readonly api = new Api(() => this.urlOf(this.gateway));
  /** The replica that requests go to. */
  gateway = 'gateway';
  servers: Record<string, RunningServer> = {};
  env: Record<string, string> = {};
  readonly #running = new Map<string, ReturnType<typeof launch> & { url?: string }>();
  #serverEnv?: Record<string, string>;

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

  processOf(service: string) {
    return this.#running.get(this.#processOf(service));
  }

  /** Starts everything anew with these settings. JSON is YAML, so the config is written as it is. */
  async start({ config = {}, env = {}, ownServers = false } = {}) {
    await Promise.all([...this.#running.keys()].map((name) => this.stop(name)));
    writeFileSync(join(this.home, 'config.yaml'), JSON.stringify(config));
    if (this.mode !== 'one process' && !this.#serverEnv) {
      const started = await (this.mode === 'cluster' ? startCluster({ own: ownServers }) : startNatsAlone());
      this.servers = started.servers;
      this.#serverEnv = started.env;
    }
    this.env = {
      SHIRABE_HOME: this.home,
      SHIRABE_ADMIN_KEY: ADMIN_KEY,
      SHIRABE_CONFIG: join(this.home, 'config.yaml'),
      ...this.#serverEnv,
      ...env,
    };
    await Promise.all(
      (this.mode === 'one process' ? ['up'] : services).map((service) => this.resume(service)),
    );
  }

  async resume(service: string, env = {}) {
    const name = this.#processOf(service);
    const started: ReturnType<typeof launch> & { url?: string } = launch(
      name === 'up' ? ['up'] : ['serve', name.split('#')[0]],
      { ...this.env, ...env },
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

  /** Runs a command as its operator would. */
  command(...args: string[]) {
    return shirabe(args, this.env);
  }

  async close() {
    await Promise.all([...this.#running.keys()].map((name) => this.stop(name, 'SIGKILL')));
    await Promise.all(Object.values(this.servers).map((server) => server.stop()));
  }
}

/** A deployment for the enclosing suite. */
export function deploy(mode: Mode, settings?: () => Parameters<Deployment['start']>[0]) {
  afterAll(() => deployment.close());
  const deployment = new Deployment(mode, scratchFolder());
  beforeAll(() => deployment.start(settings?.()));
  return deployment;
}
