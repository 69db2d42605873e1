import { ChatSettings, noUsage, type LearnedPrompt } from '@shirabe/contracts';
import { searchPrompts } from '@shirabe/evaluator/prompts/search';
import { unlessFailed } from '@shirabe/evaluator/prompts/trial';
import { createChatModel, predict, Recorder, type ChatModel } from '@shirabe/models';
import { router } from '@shirabe/router-agent/agents/router';
import { MAX_TOKENS, type Result } from './dspy.ts';
import type { RoutingTask } from './routing-task.ts';

/** The optimiser's search on the router's own signature, with no host: a run asks the model only when unsure. */
export async function routeWithShirabe(task: RoutingTask, url: string, budget: number): Promise<Result> {
  const settings = {
    model: 'local',
    base_url: url,
    temperature: 0,
    max_output_tokens: MAX_TOKENS,
    timeout_seconds: 3600,
  };
  const model = createChatModel(ChatSettings.parse(settings));
  if (!model) throw new Error('There is no chat model.');
  const { signal } = new AbortController();
  const context = { collections: task.collections.map(({ name, description }) => `${name}: ${description}`) };
  let calls = 0;
  const chat: ChatModel = {
    ...model,
    stream(...given) {
      calls++;
      return model.stream(...given);
    },
  };

  // DSPy is given only the labels, so the search is not told what the runs had replied either.
  const recorder = new Recorder();
  const cases = task.train.flatMap(({ question, collection }, at) => {
    const expected = { collections: [collection] };
    recorder.add(router, { ...context, question }, { collections: [] }, { signal, usage: noUsage() });
    return recorder
      .take()
      .map((call) => ({ ...call, run_id: question, group: at, context, expected, exemplary: true }));
  });
  const found = (await searchPrompts({ chat, signal }, cases, [], () => budget - calls)) ?? [];
  const learned = found.map(({ change }): LearnedPrompt => ({ change, subject: null }));

  const names = new Set(task.collections.map(({ name }) => name));
  const routed: Result['routed'] = [];
  let prompt_tokens = 0;
  for (const { question } of task.test) {
    const usage = noUsage();
    const given = await predict(model, router, { ...context, question }, { signal, usage, learned }).catch(
      unlessFailed,
    );
    routed.push(given?.collections.find((name) => names.has(name)) ?? null);
    if (usage.model_calls === 1) prompt_tokens = usage.input_tokens;
  }
  const [instructions] = learned.flatMap(({ change }) => (change.kind === 'instructions' ? change.to : []));
  const examples = learned.filter(({ change }) => change.kind === 'example').length;
  return { routed, calls, examples, prompt_tokens, instructions };
}
