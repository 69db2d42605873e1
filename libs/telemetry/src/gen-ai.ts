import type { Match, Run } from '@shirabe/contracts';
import type { Operation, Report } from './tracers/tracer.ts';

// OpenTelemetry's GenAI names still move, so they are all here, each beside LangSmith's shape for the same thing.

interface Message {
  role: string;
  content: string;
}

function asParts(messages: Message[], more: object = {}): string {
  return JSON.stringify(
    messages.map(({ role, content }) => ({ role, parts: [{ type: 'text', content }], ...more })),
  );
}

function named(operation: string, subject: string, attributes: Operation['attributes']): Operation {
  return {
    name: `${operation} ${subject}`,
    attributes: { 'gen_ai.operation.name': operation, ...attributes },
  };
}

export function agentOperation(
  run: Pick<Run, 'run_id' | 'thread_id' | 'trace_id' | 'agent' | 'created_at' | 'question'>,
): Operation {
  const { run_id, thread_id, trace_id, agent, question } = run;
  return {
    ...named('invoke_agent', agent, {
      'gen_ai.agent.name': agent,
      'gen_ai.conversation.id': thread_id,
      'shirabe.run.id': run_id,
    }),
    content: () => ({ 'gen_ai.input.messages': asParts([{ role: 'user', content: question }]) }),
    durable: { id: run_id, startedAt: Date.parse(run.created_at) },
    run: { name: agent, type: 'chain', inputs: { question } },
    metadata: { run_id, thread_id, trace_id },
  };
}

export function agentReport(
  run: Pick<Run, 'status' | 'answer' | 'citations' | 'route' | 'queries' | 'grade' | 'degraded'>,
): Report {
  const { status, answer, citations, route, queries, grade } = run;
  const degraded = run.degraded.map(({ component, code }) => `${component}: ${code}`);
  const graded = grade && {
    scores: { grade: grade.score, supported: grade.supported, relevant: grade.relevant },
    events: [
      {
        name: 'gen_ai.evaluation.result',
        attributes: {
          'gen_ai.evaluation.name': 'grade',
          'gen_ai.evaluation.score.value': grade.score,
          'gen_ai.evaluation.score.label': grade.supported ? 'supported' : 'unsupported',
        },
      },
    ],
  };
  return {
    attributes: {
      'shirabe.run.status': status,
      'shirabe.run.collections': route.collections,
      'shirabe.run.degraded': degraded,
    },
    content: () => ({
      'gen_ai.output.messages': asParts([{ role: 'assistant', content: answer }], { finish_reason: 'stop' }),
      'shirabe.run.route_reason': route.reason,
    }),
    outputs: { answer, citations, route, queries, grade },
    metadata: { status, degraded },
    ...graded,
  };
}

export function chatOperation(request: {
  model: string;
  /** The signature that the prompt was built from. */
  prompt?: string;
  messages: Message[];
  server: URL;
  maxTokens: number;
  temperature?: number;
}): Operation {
  const { model, prompt, messages, server, maxTokens, temperature } = request;
  return {
    ...named('chat', model, {
      // The protocol, whoever serves it.
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': model,
      'gen_ai.request.max_tokens': maxTokens,
      'gen_ai.request.temperature': temperature,
      'gen_ai.request.stream': true,
      'gen_ai.prompt.name': prompt,
      'server.address': server.hostname,
      'server.port': Number(server.port) || (server.protocol === 'https:' ? 443 : 80),
    }),
    kind: 'client',
    content: () => ({ 'gen_ai.input.messages': asParts(messages) }),
    run: { name: prompt ?? model, type: 'llm', inputs: { messages } },
    metadata: {
      ls_provider: 'openai',
      ls_model_type: 'chat',
      ls_model_name: model,
      ls_max_tokens: maxTokens,
      ls_temperature: temperature,
    },
  };
}

export function chatReport(reply: {
  text: string;
  finish?: string;
  firstChunkSeconds?: number;
  input_tokens: number;
  output_tokens: number;
}): Report {
  const { text, finish, firstChunkSeconds, input_tokens, output_tokens } = reply;
  const message = { role: 'assistant', content: text };
  return {
    attributes: {
      'gen_ai.response.finish_reasons': finish === undefined ? undefined : [finish],
      'gen_ai.response.time_to_first_chunk': firstChunkSeconds,
      'gen_ai.usage.input_tokens': input_tokens,
      'gen_ai.usage.output_tokens': output_tokens,
    },
    content: () => ({ 'gen_ai.output.messages': asParts([message], { finish_reason: finish }) }),
    outputs: { choices: [{ message, finish_reason: finish }] },
    // In the metadata, it is still counted when outputs are hidden.
    metadata: { usage_metadata: { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens } },
  };
}

export function embeddingsOperation(model: string): Operation {
  return named('embeddings', model, { 'gen_ai.request.model': model });
}

export function retrievalOperation(collection: string, query: string, k: number): Operation {
  const operation = named('retrieval', collection, {
    'gen_ai.data_source.id': collection,
    'gen_ai.request.top_k': k,
  });
  return {
    ...operation,
    content: () => ({ 'gen_ai.retrieval.query.text': query }),
    run: { name: operation.name, type: 'retriever', inputs: { query } },
    metadata: { collection },
  };
}

export function retrievalReport(matches: Match[]): Report {
  const documents = matches.map(({ passage, evidence }) => {
    const { text, collection, document_id, version, title, url, location } = passage;
    const metadata = { collection, document_id, version, title, url, location, score: evidence };
    return { page_content: text, type: 'Document', metadata };
  });
  return {
    attributes: { 'shirabe.retrieval.passages': matches.length },
    content: () => ({
      'gen_ai.retrieval.documents': JSON.stringify(
        documents.map(({ page_content: content, metadata: { document_id: id, score } }) => ({
          id,
          score,
          content,
        })),
      ),
    }),
    outputs: { documents },
  };
}
