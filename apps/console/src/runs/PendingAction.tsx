import type { Pending, ResumeRequest, Run } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import { Check, PencilLine, ShieldQuestion, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api, path } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { Button } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field, textIn } from '../ui/Field.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { showRun } from './live.ts';
import { strings } from './strings.ts';

/** JSON in which characters that take no space, or reorder others, are escapes: one approves all that is sent. */
function visibleJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(/[\p{Cf}\p{DI}\u007f-\u009f\u2028\u2029]/gu, (hidden) =>
    hidden.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

export function PendingAction({ runId, pending }: { runId: string; pending: Pending }): ReactNode {
  const t = useStrings(strings);
  const [isEditing, setEditing] = useState(false);
  const resume = async (choice: Pick<ResumeRequest, 'decision' | 'input'>): Promise<void> => {
    const body = { ...choice, pending_id: pending.id, background: true } satisfies ResumeRequest;
    await showRun(await api.post<Run>(path`/v1/runs/${runId}/resume`, body));
  };
  // It may have been decided elsewhere.
  const decide = useMutation({ mutationFn: resume, onError: () => refresh(path`/v1/runs/${runId}`) });
  const isWithheld = pending.input === null;
  return (
    <div className="pending card stack" role="group" aria-label={t.approval(pending.tool)}>
      <strong className="row">
        <ShieldQuestion />
        {t.approval(pending.tool)}
      </strong>
      {isWithheld ? (
        <p lang="en">{pending.detail}</p>
      ) : (
        <>
          <p>
            {pending.outcome_unknown ? t.maybeSent : t.notSent} <code>{pending.destination}</code>
          </p>
          <pre>{visibleJson(pending.input)}</pre>
        </>
      )}
      <ErrorNotice error={decide.error} />
      <fieldset className="row" disabled={decide.isPending}>
        <Button
          variant="primary"
          icon={Check}
          disabled={isWithheld}
          onClick={() => decide.mutate({ decision: 'approve' })}
        >
          {t.approve}
        </Button>
        <Button icon={PencilLine} disabled={isWithheld} onClick={() => setEditing(true)}>
          {t.edit}
        </Button>
        <Button icon={X} onClick={() => decide.mutate({ decision: 'reject' })}>
          {t.reject}
        </Button>
      </fieldset>
      {isEditing && (
        <FormDialog
          title={t.editTitle}
          action={t.sendEdited}
          onSubmit={async (form) => resume({ decision: 'edit', input: JSON.parse(textIn(form, 'input')) })}
          onClose={() => setEditing(false)}
        >
          <Field label={t.input}>
            <textarea
              name="input"
              className="code"
              rows={10}
              spellCheck={false}
              defaultValue={visibleJson(pending.input)}
            />
          </Field>
        </FormDialog>
      )}
    </div>
  );
}
