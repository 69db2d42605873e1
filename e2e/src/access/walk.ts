import { beforeAll, expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import type { Deployment } from '../harness/deployment.ts';
import { tablesHolding } from '../threads/tables.ts';
import { ApiAs, withKey } from './callers.ts';
import {
  LEARNED,
  missingLike,
  NAME,
  plantDocuments,
  plantRelease,
  plantRuns,
  PRIVATE,
  SECRET,
  SENTENCE,
  WORDING,
  type Things,
} from './planted.ts';
import { requestsFor, send, type Request } from './requests.ts';

/** Names that the caller typed in an earlier request: as a quiz's input, or as an id that was refused. */
const OWN_WORDS = /"A quiz on [^"]+"|"id":"[^"]+","code":"not_found"/g;

/** `sentOut` gives all that the chat model and the webhooks have been sent, and `signIn` an OIDC token with no groups. */
export function walk(
  { api: admin, home }: Deployment,
  sentOut: () => string[],
  signIn: () => Promise<string>,
) {
  let owner, jobs, agents;
  let planted: Things[];
  beforeAll(async () => {
    owner = await withKey(admin, 'writer', { subject: 'owner', groups: ['board'] });
    jobs = await plantDocuments(admin, owner);
    planted = await plantRuns(owner, jobs);
    await plantRelease(admin, owner);
    agents = (await admin.get('/v1/agents')).items;
  });

  /** Each distinct request, with its like for things that don't exist. Deletions go last. */
  function pairs(all = planted): [Request, Request][] {
    const both = all.flatMap((things) => {
      const missing = requestsFor(missingLike(things), agents);
      return requestsFor(things, agents).map((request, at) => [request, missing[at]] as [Request, Request]);
    });
    const distinct = [...new Map(both.map((pair) => [JSON.stringify(pair[0]), pair])).values()];
    return distinct.sort(([a], [b]) => +a.route.startsWith('DELETE') - +b.route.startsWith('DELETE'));
  }

  /** What is wrong with the replies: any of the words that the request did not hold, or a difference from a missing thing's. */
  async function faults(caller, words: string[], { compare = false, things = planted } = {}) {
    const found: string[] = [];
    const sentBefore = sentOut().length;
    // A thread id that a caller has used is its own from then on.
    const ordered = pairs(things).sort(([a], [b]) => +(compare && !!a.unlike) - +(compare && !!b.unlike));
    for (const [request, missing] of ordered) {
      const asked = JSON.stringify(request);
      const reply = await send(caller, request);
      const told = reply.replace(OWN_WORDS, '').toLowerCase();
      const leaked = words.filter((word) => told.includes(word) && !asked.includes(word));
      if (leaked.length > 0 || /^(400|500)/.test(reply)) found.push(`${asked} gave ${leaked} in ${reply}`);
      if (!compare || request.unlike || asked === JSON.stringify(missing)) continue;
      const other = await send(caller, missing);
      const plain = (text: string) =>
        text.replace(/numbat|wombat|[\da-f-]{32,36}|\d{4}-[\d-]+T[\d:.]+Z/g, '…');
      if (plain(reply) !== plain(other)) found.push(`${asked} gave ${reply}, but if missing ${other}`);
    }
    const shown = sentOut().slice(sentBefore).join();
    return [
      ...found,
      ...words.flatMap((word) => (shown.includes(word) ? `The model or a webhook was sent ${word}` : [])),
    ];
  }

  test('has a request for every route in the OpenAPI document, and for every MCP tool', async () => {
    const { paths } = await admin.get('/openapi.json');
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    expect(new Set(pairs().map(([{ route }]) => route))).toEqual(new Set(routes));
    const listed = await send(admin, {
      route: 'POST /mcp',
      body: { jsonrpc: '2.0', id: 1, method: 'tools/list' },
    });
    const { tools } = JSON.parse(/\{.*\}/.exec(listed)[0]).result;
    const called = pairs().flatMap(([{ route, body }]) => (route === 'POST /mcp' ? body.params.name : []));
    expect(new Set(called)).toEqual(new Set(tools.map(({ name }) => name)));
  });

  test('does find the secret as its owner', async () => {
    const blind = [];
    for (const [request] of pairs().filter(([{ shows }]) => shows)) {
      const reply = await send(owner, request);
      if (!reply.includes(SECRET)) blind.push([request, reply]);
    }
    expect(blind).toEqual([]);
    expect(sentOut().join()).toContain(SECRET);
    expect(sentOut()).toContain(`webhook ${JSON.stringify({ text: SENTENCE })}`);
  });

  test('lets what was learned from it move nothing for an outsider, not even an open document', async () => {
    const outsider = await withKey(admin, 'reader');
    const searches = () => Promise.all([owner, outsider].map((caller) => caller.search(WORDING)));
    const learned = await searches();
    await admin.expect(200, 'POST', '/v1/releases/rollback');
    const unlearned = await searches();
    await admin.expect(200, 'POST', '/v1/releases/1/activate');
    expect(
      learned[0].hits
        .slice(0, 2)
        .map(({ document_id }) => document_id)
        .sort(),
    ).toEqual(['doors', planted[0].document]);
    expect(learned[0]).not.toEqual(unlearned[0]);
    expect(learned[1]).toEqual(unlearned[1]);
  });

  test.each([
    ['a caller with no key', () => new ApiAs(admin.url, 'none')],
    ['a reader', () => withKey(admin, 'reader', { groups: ['sales'] })],
    ['a writer', () => withKey(admin, 'writer', { groups: ['sales'] })],
    ['an OIDC user', async () => new ApiAs(admin.url, await signIn())],
    [
      'a user of a front end that serves the group',
      async () => {
        const { bearer } = await withKey(admin, 'reader', { groups: ['board'], forwards_users: true });
        return new ApiAs(admin.url, bearer, { 'x-shirabe-user': 'owner' });
      },
    ],
  ])('outside the group, shows %s nothing, and no difference from what does not exist', async (_, caller) => {
    const state = () =>
      Promise.all(
        planted.flatMap(({ collection, thread }) =>
          [
            `collections/${collection}/documents`,
            `collections/${collection}/sources`,
            `threads/${thread}`,
          ].map((path) => owner.get(`/v1/${path}`)),
        ),
      );
    const before = await state();
    expect(await faults(await caller(), [SECRET, NAME, PRIVATE], { compare: true })).toEqual([]);
    expect(await state()).toEqual(before);
  });

  test("shows another member of the group none of the owner's threads", async () => {
    const member = await withKey(admin, 'reader', { groups: ['board'] });
    expect(await faults(member, [PRIVATE])).toEqual([]);
  });

  test('takes it out of the old runs and jobs of someone who leaves the group', async () => {
    const member = await withKey(admin, 'writer', { subject: 'leaver', groups: ['board'] });
    const own = {};
    for (const { collection, source } of planted)
      own[collection] = (
        await member.add(collection, [{ id: `${source}/blank.md`, text: ' ', groups: ['board'] }])
      ).id;
    const things = await plantRuns(member, own);
    const left = await withKey(admin, 'writer', { subject: 'leaver' });
    expect(await faults(left, [SECRET, NAME], { things })).toEqual([]);
  });

  test('leaves it in no table and no reply once an admin has deleted it', async () => {
    expect(tablesHolding(home, SECRET)).toEqual(
      expect.arrayContaining([
        'files',
        'passages',
        'sources',
        'runs',
        'run_events',
        'checkpoints',
        'actions',
        'feedback',
        'run_predictions',
        'feedback_predictions',
      ]),
    );
    expect(tablesHolding(home, SECRET)).not.toContain('audit_entries');
    expect(tablesHolding(home, LEARNED)).toContain('release_changes');
    expect(await faults(admin, [PRIVATE])).toEqual([]);
    await eventually(() => expect(tablesHolding(home, SECRET)).toEqual([]));
    await eventually(() => expect(tablesHolding(home, LEARNED)).not.toContain('release_changes'));
    expect(await faults(owner, [SECRET])).toEqual([]);
  });
}
