import { compose } from '../../agents/loop/composer.ts';
import { passagesLike, takeProse } from '../../agents/loop/prose.ts';
import type { Fields, Role } from '../../agents/loop/role.ts';
import { frameOf, withFrame, type Draft, type LoopState } from '../../state/loop-state.ts';
import { checkDraft, type Passages } from '../drafts.ts';
import type { Node } from '../node.ts';
import { callWithin } from './budget.ts';
import { brief, readFound } from './evidence.ts';
import { holds } from './present.ts';
import { roleOf, type Team } from './team.ts';

const CITES_NOTHING =
  'The reply cites nothing. Give what it takes from a passage as a whole sentence that ends with its number.';

/** Leaving out the citation is no way around the check. */
function toDraft(written: Fields, { labels, checksUncited }: Role, passages: Passages): Draft {
  const { output, sentences } = takeProse(written, labels);
  const like = passagesLike(checksUncited === 'those_like_a_passage' ? passages : []);
  return {
    output,
    sentences: sentences.map((sentence) => {
      // A proposal that has nothing to cite loses only its number. A statement has made its source up.
      const given = passages.length > 0 || checksUncited !== 'none' ? sentence.cites : [];
      const cites = given.length > 0 ? given : like(sentence.text);
      return { ...sentence, cites, needsSupport: cites.length > 0 || checksUncited === 'all' };
    }),
  };
}

/** If the model can't write, the draft before stands, if there is one. */
export function write(team: Team): Node<LoopState> {
  return async (state, context) => {
    const { agent, input, objections, drafts } = frameOf(state);
    const role = roleOf(team, agent);
    if (role.checksUncited === 'all' && state.passages.length === 0)
      return withFrame(state, { draft: { output: role.blank ?? null, sentences: [] } });

    const briefing = await brief(state, context, 'reply');
    await context.transcript.step(
      'write',
      `${agent} writes${drafts > 0 ? " again, with the grader's objections" : ''}`,
    );
    const written = await callWithin(team, context, 1, (model) => {
      const prepared = compose(model, role, input, objections, briefing);
      if (prepared.isCut && objections.length === 0) {
        const detail = `The model was shown only the start of the input of ${agent}. Shorten it, or raise chat.max_input_tokens.`;
        context.transcript.degrade({ component: `agent.${agent}`, code: 'input_cut', detail });
      }
      return prepared;
    });
    if (typeof written === 'string')
      return {
        ...withFrame(state, { drafts: context.tuning.answer.max_regenerations + 1 }),
        limit: written === 'over' ? 'tokens' : state.limit,
      };
    const draft = toDraft(written.output, role, await readFound(state.passages, context));
    return withFrame(state, { draft, drafts: drafts + 1 });
  };
}

export function check(team: Team): Node<LoopState> {
  return async (state, context) => {
    const { evaluator, transcript, tuning } = context;
    const { agent, input, draft, drafts } = frameOf(state);
    const due = draft?.sentences.filter(({ needsSupport }) => needsSupport) ?? [];
    const role = roleOf(team, agent);
    const mayWriteAgain = drafts <= tuning.answer.max_regenerations;
    if (!draft || due.length === 0) {
      // A bare "5" is like no passage, though it came from one.
      const shouldCite =
        role.checksUncited === 'those_like_a_passage' &&
        role.blank &&
        state.frames.length === 1 &&
        state.passages.length > 0;
      return withFrame(state, { objections: draft && shouldCite && mayWriteAgain ? [CITES_NOTHING] : [] });
    }

    const checked = await checkDraft(
      due,
      await readFound(state.passages, context),
      role.task(input),
      evaluator,
    );
    const sentences = draft.sentences.map((sentence) => ({
      ...sentence,
      verdict: checked[due.indexOf(sentence)]?.verdict,
    }));
    const faults = checked.flatMap(({ text, verdict }) =>
      verdict?.supported ? [] : [`"${text}": ${verdict?.objection ?? 'The passages do not say this.'}`],
    );
    const objections = evaluator.isAvailable() && mayWriteAgain ? faults : [];
    await transcript.step(
      'check',
      objections.length > 0
        ? `Sent back with ${objections.length} ${objections.length === 1 ? 'objection' : 'objections'}`
        : `${checked.filter(holds).length} of ${checked.length} cited ${checked.length === 1 ? 'sentence is' : 'sentences are'} supported`,
    );
    return withFrame(state, { draft: { ...draft, sentences }, objections });
  };
}
