import { Run } from '@shirabe/contracts';
import { quantileOf } from '@shirabe/cli/scoring';
import { readCommand } from './peers/command.ts';
import { PEERS, withPeers } from './peers/peers.ts';
import { drive, rounded } from './speed/load.ts';
import { oracleOf } from './speed/questions.ts';
import { refuseDegraded, withShirabe } from './speed/shirabe.ts';
import { startStandIn } from './speed/stand-in.ts';

const CALL_MS = 1000;
const AT_ONCE = 64;
const WARM_UP = 192;
const ONE_BY_ONE = 24;
const TOGETHER = 384;

const { questions, limit, ...options } = await readCommand('answer-speed.ts');
const chat = await startStandIn(CALL_MS, oracleOf(questions));
const first = questions.filter(({ isFollowUp }) => !isFollowUp);
const { tuning = [], 'held out': heldOut = [] } = Object.groupBy(first, ({ half }) => half);

/** No question is asked twice, so no cache of whole questions helps. `ask` says whether it got an answer. */
async function measure(
  ask: (question: string) => Promise<boolean>,
): Promise<Record<string, number | string>> {
  let answered = 0;
  const run = (some: typeof questions, clients: number) =>
    drive(some.slice(0, limit), clients, async ({ question }) => (await ask(question)) && answered++);
  await run(tuning.slice(0, WARM_UP), AT_ONCE);
  answered = chat.requests.length = 0;
  const alone = await run(heldOut.slice(0, ONE_BY_ONE), 1);
  const together = await run(heldOut.slice(ONE_BY_ONE, ONE_BY_ONE + TOGETHER), AT_ONCE);
  const errors = alone.errors + together.errors;
  const asked = alone.milliseconds.length + together.milliseconds.length + errors;
  const { value, low, high } = quantileOf(0.5, alone.milliseconds);
  return {
    asked,
    answered,
    errors,
    'chat calls': rounded(chat.requests.length / asked, 3),
    'median ms': `${rounded(value)} (${rounded(low)} to ${rounded(high)})`,
    [`a second, ${AT_ONCE} at once`]: rounded(together.milliseconds.length / together.seconds, 1),
    'median ms then': rounded(quantileOf(0.5, together.milliseconds).value),
  };
}

const settings = { SHIRABE_MODEL: 'shirabe', OPENAI_BASE_URL: chat.url };
const rows: Record<string, object> = {
  Shirabe: await withShirabe({ ...options, settings }, ({ post }) =>
    measure(async (question) => {
      const { status, error, degraded } = await post('/v1/ask', { question }, Run);
      if (error) throw new Error(error.detail);
      refuseDegraded(degraded);
      return status === 'answered';
    }),
  ),
};
const callsByKind = Map.groupBy(chat.requests, ({ schemaName }) => schemaName ?? 'writer');
await withPeers({ ...options, chatUrl: chat.url }, async (start) => {
  for (const name of PEERS) {
    const peer = await start(name);
    rows[name] = await measure((question) => peer.ask(question).then(() => true));
  }
});
await chat.close();
console.table(rows);
console.log(
  `Shirabe's calls: ${[...callsByKind].map(([kind, { length }]) => `${length} ${kind}`).join(', ')}`,
);
