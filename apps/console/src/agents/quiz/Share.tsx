import type { QuizResult } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import { Link2, Link2Off } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, path, urlOf } from '../../api/client.ts';
import { refresh } from '../../api/queries.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Button, CopyButton } from '../../ui/Button.tsx';
import { ErrorNotice } from '../../ui/states.tsx';
import { strings } from './strings.ts';

export function Share({ result: { id, share_url, questions } }: { result: QuizResult }): ReactNode {
  const t = useStrings(strings);
  const route = path`/v1/quiz-results/${id}/share`;
  const toggle = useMutation({
    mutationFn: () => (share_url ? api.delete(route) : api.post<unknown>(route)),
    onSuccess: () => refresh('/v1/quiz-results'),
  });
  const link = share_url && urlOf(share_url).href;
  const isOfNotes = questions?.[0]?.citation.kind === 'notes';
  return (
    <div className="quiz-share">
      {link && (
        <div className="quiz-link">
          <input readOnly aria-label={t.link} value={link} onFocus={({ target }) => target.select()} />
          <CopyButton text={link} label={t.copyLink} />
        </div>
      )}
      <div className="row between">
        <small role="status">{link ? (isOfNotes ? t.showsAll : t.showsScore) : t.notShared}</small>
        <Button icon={link ? Link2Off : Link2} busy={toggle.isPending} onClick={() => toggle.mutate()}>
          {link ? t.revoke : t.share}
        </Button>
      </div>
      <ErrorNotice error={toggle.error} />
    </div>
  );
}
