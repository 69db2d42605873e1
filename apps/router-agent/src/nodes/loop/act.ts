import { coverage } from '../../agents/loop/excerpts.ts';
import { WEB_SEARCH, type WebPage } from '../../services/tools/web-search.ts';
import { chosenStep, withStep, type LoopState } from '../../state/loop-state.ts';
import type { Node } from '../node.ts';
import { addFound, inputAsText } from './evidence.ts';

/** Uses an outside tool. The run may pause here for approval, and this then runs again. */
export const act: Node<LoopState> = async (state, { tools, actions, transcript }) => {
  const step = chosenStep(state);
  const { action } = step;
  const [tool] = await tools.named([action], (missing) => transcript.degrade(missing));
  const key = `step-${step.number}`;
  const gone = `The tool ${action} is no longer there. Check it, and the config file.`;
  const done = await (tool
    ? actions.perform(key, tool, step.input)
    : actions.forgo(key, action, step.input, gone));

  if (done.status === 'rejected') {
    await transcript.step('act', `${action} was rejected`);
    const result = 'Not done: the user rejected it.';
    return { rejected: [...state.rejected, action], ...withStep(state, { ...step, result }) };
  }
  // The step keeps the model's own input, by which a repeat is known.
  const sent = inputAsText(done.input);
  const edited = sent === inputAsText(step.input) ? '' : `The user changed the input to ${sent}. `;
  if (done.status === 'failed') {
    const { detail, outcome_unknown } = done;
    transcript.degrade({
      component: action,
      code: outcome_unknown ? 'outcome_unknown' : 'tool_failed',
      detail,
    });
    await transcript.step(
      'act',
      outcome_unknown ? `The outcome of ${action} is unknown` : `${action} failed`,
    );
    if (!outcome_unknown) return withStep(state, { ...step, result: `${edited}Not done: ${detail}` });
    // In other words, the model could send the same again, and unasked if the tool is approved in advance.
    return {
      rejected: [...state.rejected, action],
      ...withStep(state, { ...step, result: edited + detail }),
    };
  }

  await transcript.step('act', `Used ${action}`);
  if (action !== WEB_SEARCH)
    return withStep(state, { ...step, result: `${edited}Done: ${String(done.output)}` });
  const { passages, markers } = addFound(
    state.passages,
    (done.output as WebPage[]).map((page) => ({
      page,
      query: sent,
      evidence: coverage(sent, `${page.title} ${page.text}`),
    })),
  );
  return { passages, ...withStep(state, { ...step, result: `${edited}Found ${markers || 'nothing'}.` }) };
};
