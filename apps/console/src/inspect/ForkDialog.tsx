import { limits, type ForkRequest, type Run, type RunStep } from '@shirabe/contracts';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, path } from '../api/client.ts';
import { useCollections } from '../ask/Composer.tsx';
import { useStrings } from '../i18n/strings.ts';
import { showRun } from '../runs/live.ts';
import { useNodeName } from '../runs/Steps.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field, textIn } from '../ui/Field.tsx';
import { strings } from './strings.ts';

export function ForkDialog({
  run,
  step,
  onClose,
}: {
  run: Run;
  step: RunStep;
  onClose: () => void;
}): ReactNode {
  const t = useStrings(strings);
  const nameOf = useNodeName();
  const navigate = useNavigate();
  const collections = useCollections().data?.items ?? [];
  const fork = async (form: FormData): Promise<void> => {
    const question = textIn(form, 'question');
    const chosen = form.getAll('collection') as string[];
    const values = {
      question: question && question !== run.question ? question : undefined,
      query: textIn(form, 'query') || undefined,
      collections: chosen.length > 0 ? chosen : undefined,
    };
    const request = { checkpoint_id: step.checkpoint_id, values, background: true } satisfies ForkRequest;
    const forked = await api.post<Run>(path`/v1/threads/${run.thread_id}/fork`, request);
    await showRun(forked);
    await navigate(path`/threads/${forked.thread_id}`);
  };
  return (
    <FormDialog title={t.forkAfter(nameOf(step.node))} action={t.fork} onSubmit={fork} onClose={onClose}>
      <p className="muted">{t.forkHint}</p>
      {run.agent === 'answer' && (
        <>
          <Field label={t.question} hint={t.questionHint}>
            <textarea
              name="question"
              rows={2}
              maxLength={limits.questionCharacters}
              defaultValue={run.question}
            />
          </Field>
          <Field label={t.query}>
            <input name="query" maxLength={limits.questionCharacters} placeholder={run.queries.at(-1)} />
          </Field>
        </>
      )}
      <fieldset className="choices">
        <legend>{t.collections}</legend>
        {collections.map(({ name }) => (
          <label key={name}>
            <input type="checkbox" name="collection" value={name} />
            {name}
          </label>
        ))}
      </fieldset>
    </FormDialog>
  );
}
