import { coverage } from '../../agents/loop/excerpts.ts';
import type { ActionResult } from '../../services/actions.ts';
import type { WebPage } from '../../services/tools/web-search.ts';
import { chosenStep, withStep, type LoopState } from '../../state/loop-state.ts';
import type { Node } from '../node.ts';
import { addFound, inputAsText } from './evidence.ts';

/** Uses an outside tool. The run may pause here for approval, and this then runs again. */
export const act: Node<LoopState> = async (state, { tools, actions, transcript }) => {
  const step = chosenStep(state);
  const { action } = step;
  const [tool] = await tools.named([action], (missing) => transcript.degrade(missing));
  const done: ActionResult<unknown, unknown> = tool
    ? await actions.perform(`step-${step.number}`, tool, step.input)
    : {
        status: 'failed',
        input: step.input,
        detail: `The tool ${action} is no longer there. Check it, and the config file.`,
      };

  if (done.status === 'rejected') {
    await transcript.step('act', `${action} was rejected`);
    const result = 'Not done: the user rejected it.';
    return { rejected: [...state.rejected, action], ...withStep(state, { ...step, result }) };
  }
  // The step keeps the model's own input, by which a repeat is known.
  const sent = inputAsText(done.input);
  const edited = sent === inputAsText(step.input) ? '' : `The user changed the input to ${sent}. `;
  if (done.status === 'failed') {
    transcript.degrade({ component: action, code: 'tool_failed', detail: done.detail });
    await transcript.step('act', `${action} failed`);
    return withStep(state, { ...step, result: `${edited}Not done: ${done.detail}` });
  }

  await transcript.step('act', `Used ${action}`);
  if (tool !== tools.webSearch)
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
