import type { ThreadSummary } from '@shirabe/contracts';
import { GitBranch, ShieldQuestion, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { NavLink, useNavigate } from 'react-router';
import { api, path } from '../api/client.ts';
import { refresh, useList } from '../api/queries.ts';
import { useStrings } from '../i18n/strings.ts';
import { strings as runStrings } from '../runs/strings.ts';
import { IconButton } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { Loaded, More } from '../ui/states.tsx';
import { strings } from './strings.ts';
import { useThreadId } from './thread-id.ts';

export function ThreadList(): ReactNode {
  const t = useStrings(strings);
  const { statuses } = useStrings(runStrings);
  const navigate = useNavigate();
  const openId = useThreadId();
  const threads = useList<ThreadSummary>('/v1/threads', { limit: 30 });
  const [doomed, setDoomed] = useState<ThreadSummary>();
  const remove = async ({ thread_id }: ThreadSummary): Promise<void> => {
    await api.delete(path`/v1/threads/${thread_id}`);
    if (thread_id === openId) await navigate('/');
    await refresh('/v1/threads');
  };
  return (
    <nav className="thread-list" aria-label={t.threads}>
      <small>{t.threads}</small>
      <Loaded query={threads} empty={<small>{t.noThreads}</small>}>
        {(items) => (
          <ul className="plain-list">
            {items.map((thread) => (
              <li key={thread.thread_id}>
                <NavLink className="nav-link" to={path`/threads/${thread.thread_id}`} title={thread.title}>
                  {thread.status === 'interrupted' ? (
                    <ShieldQuestion className="thread-waiting" role="img" aria-label={statuses.interrupted} />
                  ) : (
                    thread.forked_from && <GitBranch />
                  )}
                  <span className="truncate">{thread.title}</span>
                </NavLink>
                <IconButton
                  icon={Trash2}
                  label={t.deleteThread(thread.title)}
                  onClick={() => setDoomed(thread)}
                />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <More list={threads} />
      {doomed && (
        <FormDialog
          title={t.deleteTitle}
          action={t.delete}
          danger
          onSubmit={() => remove(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          <strong>{doomed.title}</strong>
          <p>{t.deleteHint}</p>
        </FormDialog>
      )}
    </nav>
  );
}
