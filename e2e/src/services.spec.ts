import { beforeAll, describe } from '@jest/globals';
import { describeWith, natsServer } from '@shirabe/testing';
import { deploy, type Mode } from './harness/deployment.ts';
import { answers } from './suite/answers.ts';
import { addCorpus } from './suite/corpus.ts';
import { documents } from './suite/documents.ts';
import { faults } from './suite/faults.ts';
import { refusals } from './suite/refusals.ts';
import { writtenAnswers } from './suite/written-answers.ts';

function suite(mode: Mode) {
  const deployment = deploy(mode);
  beforeAll(() => addCorpus(deployment.api));
  describe('requests', () => refusals(deployment.api));
  describe('ingestion', () => documents(deployment.api));
  describe('questions', () => answers(deployment.api));
  faults(deployment);
  writtenAnswers(deployment);
}

describe('in one process', () => suite('one process'));
describeWith(natsServer, 'as five processes over NATS', () => suite('over NATS'));
