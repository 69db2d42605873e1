// The usual RAG graph, as a server of its own: a chat call picks a retriever tool, Chroma gives the top four by
// vector, any hit counts as good, and a second call answers. It keeps no checkpoints and checks nothing.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { tool } from '@langchain/core/tools';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { ChromaClient } from 'chromadb';
import { z } from 'zod';
import { defaultEmbedder } from './embedder.ts';
import { PeerSettings } from './peers.ts';

const TOP = 4;

const { port, chroma_port, chat_url, collections } = PeerSettings.parse(JSON.parse(process.argv[2] ?? ''));
const embedder = defaultEmbedder();
const chroma = new ChromaClient({ host: '127.0.0.1', port: chroma_port });
const stores = new Map(
  await Promise.all(collections.map(async (name) => [name, await chroma.getCollection({ name })] as const)),
);

async function retrieve(collection: string, query: string, nResults: number) {
  const queryEmbeddings = [[...(await embedder.embedQuery(query))]];
  return (await stores.get(collection)?.query({ queryEmbeddings, nResults }))?.rows()[0] ?? [];
}

const tools = collections.map((name) =>
  tool(async ({ query }) => (await retrieve(name, query, TOP)).map(({ document }) => document).join('\n\n'), {
    name,
    description: `Searches the documents of ${name}.`,
    schema: z.object({ query: z.string() }),
  }),
);
const chat = new ChatOpenAI({ model: 'usual-graph', apiKey: 'unused', configuration: { baseURL: chat_url } });
const agent = chat.bindTools(tools);

const graph = new StateGraph(MessagesAnnotation)
  .addNode('agent', async ({ messages }) => ({ messages: [await agent.invoke(messages)] }))
  .addNode('tools', new ToolNode(tools, { handleToolErrors: false }))
  .addNode('generate', async ({ messages }) => {
    const given = `<question>${messages[0]?.text ?? ''}</question>\n<passages>${messages.at(-1)?.text ?? ''}</passages>`;
    return { messages: [await chat.invoke(`Answer the question from the passages, briefly.\n${given}`)] };
  })
  .addEdge(START, 'agent')
  .addConditionalEdges('agent', toolsCondition, ['tools', END])
  .addConditionalEdges('tools', ({ messages }) => (messages.at(-1)?.text ? 'generate' : END), [
    'generate',
    END,
  ])
  .addEdge('generate', END)
  .compile();

const Request = z.object({
  question: z.string(),
  collection: z.string().optional(),
  k: z.int().default(TOP),
});

async function reply({ question, collection, k }: z.infer<typeof Request>): Promise<unknown> {
  if (collection) return (await retrieve(collection, question, k)).map(({ metadata }) => metadata?.source);
  return (await graph.invoke({ messages: [{ role: 'user', content: question }] })).messages.at(-1)?.text;
}

await embedder.settled();
createServer((request, response) => {
  json(request)
    .then((body) => reply(Request.parse(body)))
    .then(
      (body) => response.end(JSON.stringify(body)),
      (error: unknown) => response.writeHead(500).end(String(error)),
    );
}).listen(port, '127.0.0.1');
