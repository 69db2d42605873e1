import {
  chromaProgram,
  describeWith,
  findProgram,
  natsServer,
  postgresServer,
  qdrantProgram,
  startChroma,
  startNats,
  startPostgres,
  startQdrant,
} from '@shirabe/testing';

const programs = [natsServer, postgresServer, qdrantProgram, chromaProgram];

/** A suite that needs all of a cluster's servers. */
export function describeCluster(name: string, body: () => void) {
  describeWith(programs.find(({ command }) => !findProgram(command)) ?? natsServer, name, body);
}

/** All that a cluster runs on, each with a login. A test that pauses Qdrant needs its `own`. */
export async function startCluster({ own = false } = {}) {
  const [nats, postgres, qdrant, chroma] = await Promise.all([
    startNats({ user: 'shirabe', password: 'nats-password' }),
    startPostgres(),
    startQdrant(own ? { key: 'qdrant-key' } : {}),
    startChroma(),
  ]);
  const env = {
    SHIRABE_NATS_URL: nats.url,
    SHIRABE_NATS_USER: 'shirabe',
    SHIRABE_NATS_PASSWORD: 'nats-password',
    SHIRABE_DATABASE_URL: await postgres.createDatabase(),
    SHIRABE_QDRANT_URL: qdrant.url,
    SHIRABE_QDRANT_KEY: qdrant.key ?? '',
    SHIRABE_CHROMA_URL: chroma.url,
  };
  return { servers: { nats, postgres, qdrant, chroma }, env };
}

export async function startNatsAlone() {
  const nats = await startNats();
  return { servers: { nats }, env: { SHIRABE_NATS_URL: nats.url } };
}
