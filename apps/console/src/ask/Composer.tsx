import { limits, type AskRequest, type Collection, type Page, type Run } from '@shirabe/contracts';
import { useMutation, type UseQueryResult } from '@tanstack/react-query';
import { ArrowUp, Square } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, path } from '../api/client.ts';
import { useGet } from '../api/queries.ts';
import { useFormat } from '../i18n/format.ts';
import { useStrings } from '../i18n/strings.ts';
import { showRun, useStop } from '../runs/live.ts';
import { IconButton } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { useDraft } from './draft.ts';
import { strings } from './strings.ts';

export function useCollections(): UseQueryResult<Page<Collection>> {
  return useGet('/v1/collections', { query: { limit: limits.pageSize } });
}

/** The key code of any key that an input method has taken. */
const IME_KEY = 229;

/** Safari ends a composition before the keydown of the Enter that ended it, and only the key code tells. */
function sends({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return key === 'Enter' && !shiftKey && !nativeEvent.isComposing && nativeEvent.keyCode !== IME_KEY;
}

interface ComposerProps {
  /** Left out, a question starts a thread. */
  threadId?: string;
  lastRun?: Run;
}

export function Composer({ threadId, lastRun }: ComposerProps): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const navigate = useNavigate();
  const collections = useCollections().data?.items ?? [];
  const [draft, setDraft] = useDraft(threadId);
  const { question } = draft;
  const collection = collections.some(({ name }) => name === draft.collection) ? draft.collection : '';
  const stop = useStop(lastRun?.run_id ?? '');
  const ask = useMutation({
    async mutationFn() {
      const request = {
        question,
        collections: collection ? [collection] : undefined,
        thread_id: threadId,
        background: true,
      } satisfies AskRequest;
      const run = await api.post<Run>('/v1/ask', request);
      setDraft({ question: '', collection });
      setDraft({ question: '', collection }, run.thread_id);
      await showRun(run);
      if (!threadId) await navigate(path`/threads/${run.thread_id}`);
    },
  });
  const isRunning = lastRun?.status === 'running';
  const isWaiting = lastRun?.status === 'interrupted';
  const isTooLong = question.trim().length > limits.questionCharacters;
  const canSend = question.trim() !== '' && !isTooLong && !isRunning && !isWaiting && !ask.isPending;
  const send = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    if (canSend) ask.mutate();
  };
  return (
    <form className="stack tight" onSubmit={send}>
      <ErrorNotice error={ask.error ?? stop.error} />
      {isTooLong && <Notice tone="bad">{t.tooLong(format.number(limits.questionCharacters))}</Notice>}
      <div className="composer">
        <textarea
          aria-label={t.question}
          placeholder={isWaiting ? t.waiting : threadId ? t.followUp : t.placeholder}
          // On a phone, the keyboard would cover the answer.
          autoFocus={matchMedia('(pointer: fine)').matches}
          enterKeyHint="send"
          // For browsers that can't size a field to its content.
          rows={question.split('\n').length + Math.floor(question.length / 80)}
          readOnly={ask.isPending}
          value={question}
          onChange={(event) => setDraft({ ...draft, question: event.target.value })}
          onKeyDown={(event) => {
            if (sends(event)) send(event);
          }}
        />
        <select
          aria-label={t.scope}
          value={collection}
          onChange={(event) => setDraft({ question, collection: event.target.value })}
        >
          <option value="">{t.everywhere}</option>
          {collections.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {isRunning ? (
          <IconButton
            key="stop"
            variant="primary"
            className="composer-stop"
            icon={Square}
            label={t.stop}
            busy={stop.isPending}
            onClick={() => stop.mutate()}
          />
        ) : (
          <IconButton
            key="send"
            variant="primary"
            type="submit"
            icon={ArrowUp}
            label={t.send}
            busy={ask.isPending}
            disabled={!canSend}
          />
        )}
      </div>
    </form>
  );
}
