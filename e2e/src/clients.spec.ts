import { describe, expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { feedback } from './clients/feedback.ts';
import { gaps } from './clients/gaps.ts';
import { mcpClients, TRUSTED_PAGE } from './clients/mcp.ts';
import { openAiClients } from './clients/openai.ts';
import { clientScene } from './clients/scene.ts';
import { QUESTION } from './suite/corpus.ts';
import { langSmithCollector } from './telemetry/collectors.ts';

const langSmith = langSmithCollector();
const scene = clientScene('one process', () => ({
  env: langSmith.env(),
  config: { cors: { origins: [TRUSTED_PAGE] }, quotas: { subjects: { hasty: { requests_per_minute: 2 } } } },
}));

describe('OpenAI clients', () => openAiClients(scene));
describe('MCP', () => mcpClients(scene));
describe('knowledge gaps', () => gaps(scene));
describe('feedback', () => {
  feedback(scene);

  test('the command rates a run and lists it, and LangSmith gets the rating', async () => {
    const { api, deployment } = scene;
    const { run_id } = await api.ask(QUESTION);
    const options = ['--correction', 'Six.', '--document', 'development/runbooks/queue.md'];
    expect(await deployment.command('feedback', run_id, 'down', ...options)).toMatchObject({ code: 0 });
    expect((await deployment.command('feedback')).stdout).toMatch(
      /^down {2}How many.*\n.*admin.*\n +Correction: Six\.\n +Answered by: development\/runbooks\/queue\.md\n/,
    );
    await eventually(() =>
      expect(langSmith.feedback).toContainEqual(
        expect.objectContaining({
          run_id,
          key: 'user_rating',
          score: 0,
          comment: 'Six.',
          correction: {
            answer: 'Six.',
            documents: [{ collection: 'development', document_id: 'runbooks/queue.md' }],
          },
        }),
      ),
    );
  });
});
