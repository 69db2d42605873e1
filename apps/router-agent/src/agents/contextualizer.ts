import { limits, type Turn } from '@shirabe/contracts';
import { predict, signature } from '@shirabe/models';
import { z } from 'zod';
import { clipQuestion, recentTurns, type Model } from './model.ts';

const contextualizer = signature({
  name: 'contextualizer',
  description: 'Rewrites a follow-up so that it can be understood without the conversation.',
  instructions:
    'Rewrite the latest message as one question that stands alone, in the language that it is written in. ' +
    'Replace words such as "it" or "that" with what they mean in the conversation. ' +
    'If it already stands alone, or changes the subject, return it unchanged. Do not answer it.',
  input: z.object({ conversation: z.array(z.string()), message: z.string() }),
  output: z.object({ question: z.string().trim().min(1) }),
  examples: [
    {
      input: {
        conversation: ['user: What does the exporter do?', 'assistant: It writes daily reports.'],
        message: 'Where does it put them?',
      },
      output: { question: 'Where does the exporter put the daily reports?' },
    },
  ],
});

export async function restateFollowUp(model: Model, message: string, turns: Turn[]): Promise<string> {
  const input = { conversation: recentTurns(model, turns), message: clipQuestion(model, message) };
  const { question } = await predict(model.chat, contextualizer, input, model.call);
  return question.slice(0, limits.questionCharacters);
}
