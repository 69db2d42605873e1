import { useState } from 'react';
import { useMe } from '../session/me.ts';

interface Draft {
  question: string;
  /** Empty for all of them. */
  collection: string;
}

const BLANK: Draft = { question: '', collection: '' };

/** What is typed in a thread. The tab keeps it through a reload, and through signing in again. */
export function useDraft(threadId = ''): [Draft, (draft: Draft, threadId?: string) => void] {
  const { subject } = useMe();
  const keyOf = (id: string): string => JSON.stringify(['shirabe.draft', subject, id]);
  const [draft, setDraft] = useState(
    () => (JSON.parse(sessionStorage.getItem(keyOf(threadId)) ?? 'null') as Draft | null) ?? BLANK,
  );
  return [
    draft,
    (next, id = threadId) => {
      sessionStorage.setItem(keyOf(id), JSON.stringify(next));
      if (id === threadId) setDraft(next);
    },
  ];
}
