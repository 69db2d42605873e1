import { beforeAll, describe } from '@jest/globals';
import { chromiumProgram, describeWith } from '@shirabe/testing';
import { admin } from './console/admin.ts';
import { quizzes, TRIAGE, writingAgents } from './console/agents.ts';
import { browse } from './console/browser.ts';
import { collections } from './console/collections.ts';
import { deploy } from './harness/deployment.ts';
import { scriptedModel } from './harness/scripted-model.ts';
import { addCorpus } from './suite/corpus.ts';

describeWith(chromiumProgram, "the console's views", () => {
  const deployment = deploy('one process');
  const open = browse(deployment.api.url);
  beforeAll(() => addCorpus(deployment.api));
  describe('collections', () => collections(deployment, open));
  describe('agents', () => quizzes(deployment, open));
  describe('admin', () => admin(deployment, open));
  describe('with a chat model', () => {
    writingAgents(scriptedModel(deployment, { agents: { triage: TRIAGE } }), open);
  });
});
