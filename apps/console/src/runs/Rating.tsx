import { limits, type Feedback, type NewFeedback, type Page, type Run } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import { PencilLine, ThumbsDown, ThumbsUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client.ts';
import { queryClient, useGet } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { IconButton } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field, textIn } from '../ui/Field.tsx';
import { Notice } from '../ui/Notice.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { useNearest } from './Nearest.tsx';
import { strings } from './strings.ts';

type Named = NonNullable<NewFeedback['documents']>[number];

const keyOf = ({ collection, document_id }: Named): string => JSON.stringify({ collection, document_id });

async function give(feedback: NewFeedback): Promise<void> {
  const saved = await api.post<Feedback>('/v1/feedback', feedback);
  queryClient.setQueryData(['/v1/feedback', { run_id: feedback.run_id }], {
    items: [saved],
    next_cursor: null,
  });
}

function Correction({ run, given, onClose }: { run: Run; given?: Feedback; onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { data: hits = [] } = useNearest(run);
  const named = given?.documents ?? [];
  const titles = new Map([
    ...named.map((one) => [keyOf(one), one.document_id] as const),
    ...[...run.citations.filter(({ kind }) => kind === 'document'), ...hits].map(
      (one) => [keyOf(one), one.title] as const,
    ),
  ]);
  const save = (form: FormData): Promise<void> =>
    give({
      run_id: run.run_id,
      rating: 'down',
      share: form.has('share'),
      correction: textIn(form, 'correction') || null,
      documents: form.getAll('document').map((key) => JSON.parse(key as string) as Named),
    });
  return (
    <FormDialog title={t.correctTitle} action={t.saveCorrection} onSubmit={save} onClose={onClose}>
      <Field label={t.correction} hint={t.correctionHint}>
        <textarea
          name="correction"
          rows={4}
          maxLength={limits.answerCharacters}
          defaultValue={given?.correction ?? ''}
        />
      </Field>
      {titles.size > 0 && (
        <fieldset className="choices">
          <legend>{t.answering}</legend>
          {[...titles].map(([key, title]) => (
            <label key={key}>
              <input
                type="checkbox"
                name="document"
                value={key}
                defaultChecked={named.some((one) => keyOf(one) === key)}
              />
              {title}
            </label>
          ))}
        </fieldset>
      )}
      <label className="run-share">
        <input type="checkbox" name="share" defaultChecked={given?.share} />
        {t.share}
      </label>
    </FormDialog>
  );
}

export function Rating({ run }: { run: Run }): ReactNode {
  const t = useStrings(strings);
  const { run_id } = run;
  const given = useGet<Page<Feedback>>('/v1/feedback', {
    query: { run_id },
    staleTime: Infinity,
  }).data?.items.find((one) => one.run_id === run_id);
  const rate = useMutation({ mutationFn: give });
  const [isCorrecting, setCorrecting] = useState(false);
  return (
    <>
      {(['up', 'down'] as const).map((rating) => (
        <IconButton
          key={rating}
          icon={rating === 'up' ? ThumbsUp : ThumbsDown}
          label={t[rating]}
          aria-pressed={given?.rating === rating}
          onClick={() => {
            // The same rating again would drop its correction.
            if (given?.rating !== rating) rate.mutate({ run_id, rating });
          }}
        />
      ))}
      <IconButton icon={PencilLine} label={t.correctTitle} onClick={() => setCorrecting(true)} />
      <span className="visually-hidden" role="status">
        {rate.isSuccess && t.thanks}
      </span>
      {given?.rating === 'up' && (given.share || !rate.isIdle) && (
        <label className="run-share">
          <input
            type="checkbox"
            checked={given.share}
            onChange={({ target }) => rate.mutate({ run_id, rating: 'up', share: target.checked })}
          />
          {t.share}
        </label>
      )}
      <ErrorNotice error={rate.error} />
      {given?.correction && (
        <Notice tone="neutral" title={t.yourCorrection}>
          {given.correction}
        </Notice>
      )}
      {isCorrecting && <Correction run={run} given={given} onClose={() => setCorrecting(false)} />}
    </>
  );
}
