import type { Api } from '../harness/api.ts';

export const PLANT = 'plant';

/** Machines, by the nicknames that their users have for them and their documents never mention. */
export const machines = Object.entries({
  'blue walrus': ['centrifuge', 'The centrifuge rotor is balanced every 30 days.'],
  'old dragon': ['furnace', 'The furnace lining is relaid every 2 years.'],
  'tin parrot': ['pager', 'The pager battery is swapped every 6 weeks.'],
  'lazy giraffe': ['crane', 'The crane cable is greased every 14 days.'],
  'silver hornet': ['drill', 'The drill chuck is tightened every 8 hours.'],
  'fat penguin': ['freezer', 'The freezer is defrosted every 4 months.'],
  'red badger': ['excavator', 'The excavator tracks are tensioned every 250 hours.'],
  'grumpy camel': ['tanker', 'The tanker hose is flushed every 3 trips.'],
  'tiny goblin': ['microscope', 'The microscope lens is polished every 9 days.'],
  'golden octopus': ['loom', 'The loom shuttle is waxed every 12 shifts.'],
}).map(([nickname, [id, text]]) => ({ nickname, id, text }));

const words = `upkeep routine timetable guidance procedure advice rota checklist policy chores
  care plan duties handbook rules tips agenda notes regime tasks
  calendar protocol habits basics details facts overview briefing summary primer
  steps manual method practice custom drillbook lore tradition ritual recipe`.split(/\s+/);

/** Four questions on each machine, none a near-duplicate of another. */
export const questions = words.map((word, at) => {
  const { nickname, id } = machines[at % machines.length];
  return { question: `What is the ${nickname} ${word}?`, id };
});

export async function addPlant(admin: Api) {
  await admin.collection(PLANT, { description: 'Machines' });
  await admin.add(
    PLANT,
    machines.map(({ id, text }) => ({ id, text, metadata: { machine: id } })),
  );
}

/** Asks, and says which document answers. Gives the run. */
export async function correct(caller: Api, question: string, document_id: string, collection = PLANT) {
  const run = await caller.ask(question);
  const documents = [{ collection, document_id }];
  await caller.expect(201, 'POST', '/v1/feedback', { run_id: run.run_id, rating: 'down', documents });
  return run;
}

/** Enough feedback for a release that passes the gate. */
export function teach(caller: Api, some = questions) {
  return Promise.all(some.map(({ question, id }) => correct(caller, question, id)));
}

export async function optimize(admin: Api, body = {}) {
  const { job_id } = await admin.expect(202, 'POST', '/v1/optimizations', body);
  await admin.finished(job_id);
  return admin.get(`/v1/optimizations/${job_id}`);
}

/** The machines that a new wording of their nickname finds first, in any collection. */
export async function known(caller: Api) {
  const firsts = await Promise.all(
    machines.map(({ nickname }) => caller.found(`${nickname} info`, { k: 1 })),
  );
  return machines.filter(({ id }, at) => firsts[at][0] === id).map(({ id }) => id);
}
