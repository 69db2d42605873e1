import { beforeAll, describe } from '@jest/globals';
import { deploy, type Mode } from './harness/deployment.ts';
import { scriptedModel } from './harness/scripted-model.ts';
import { describeCluster } from './harness/servers.ts';
import { releases } from './learning/releases.ts';
import { agents } from './suite/agents.ts';
import { answers } from './suite/answers.ts';
import { addCorpus } from './suite/corpus.ts';
import { documents } from './suite/documents.ts';
import { faults } from './suite/faults.ts';
import { monitoring } from './suite/monitoring.ts';
import { refusals } from './suite/refusals.ts';
import { runs } from './suite/runs.ts';
import { writtenAnswers } from './suite/written-answers.ts';
import { conversations } from './threads/conversations.ts';

function suite(mode: Mode) {
  const deployment = deploy(mode);
  beforeAll(() => addCorpus(deployment.api));
  describe('requests', () => refusals(deployment.api));
  describe('ingestion', () => documents(deployment.api));
  describe('questions', () => answers(deployment.api));
  describe('threads', () => conversations(deployment.api));
  describe('monitoring', () => monitoring(deployment));
  describe('learning', () => releases(deployment.api));
  faults(deployment);
  describe('with a chat model', () => {
    const model = scriptedModel(deployment);
    writtenAnswers(deployment.api, model);
    runs(deployment, model);
    describe('agents', () => agents(deployment, model));
  });
}

describe('in one process', () => suite('one process'));
describeCluster('as five processes on NATS, PostgreSQL, Qdrant and Chroma', () => suite('cluster'));
