import { join } from 'node:path';
import { afterAll, beforeAll, describe } from '@jest/globals';
import {
  scratchFolder,
  startChatServer,
  startEmbeddingServer,
  type ChatServer,
  type EmbeddingServer,
} from '@shirabe/testing';
import { writeTinyCrossEncoder } from '@shirabe/testing/tiny-cross-encoder';
import { evaluating } from './evaluation/eval.ts';
import { explainingIngestion } from './evaluation/explain-ingestion.ts';
import { explainingAnswers, explainingModels } from './evaluation/explain-questions.ts';
import { deploy } from './harness/deployment.ts';

const scratch = scratchFolder();
let embeddings: EmbeddingServer;
let chat: ChatServer;
beforeAll(async () => {
  embeddings = await startEmbeddingServer();
  chat = await startChatServer(() => 'The cooling tower is inspected [1].');
});
afterAll(() => Promise.all([embeddings.close(), chat.close()]));

const deployment = deploy('one process', () => ({
  config: {
    embedding_models: { held: { model: 'words', base_url: embeddings.url } },
    tuning: { retrieval: { candidates: 20 } },
  },
}));

describe('eval', () => evaluating(deployment));

describe('explain', () => {
  explainingIngestion(deployment.api, () => embeddings);
  explainingAnswers(deployment);

  describe('with a chat model and a reranker', () => {
    beforeAll(async () => {
      const model = join(scratch, 'reranker');
      await writeTinyCrossEncoder(model, ['LABEL_0'], { amber: [-20] });
      await deployment.start({
        env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: chat.url },
        config: {
          chat: { max_input_tokens: 700 },
          overload: { running_runs: 5 },
          reranking: { model },
          tuning: { retrieval: { reranking: { passages: 8, margin: 1 } } },
        },
      });
    });
    explainingModels(deployment.api);
  });
});
