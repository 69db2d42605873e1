import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { CloudOff, LoaderCircle, Lock, SearchX, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError, hasCode, isPassing } from '../api/client.ts';
import { useStrings } from '../i18n/strings.ts';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';
import { strings } from './strings.ts';

export function Loading(): ReactNode {
  const t = useStrings(strings);
  return (
    <div className="state loading" role="status">
      <LoaderCircle className="spin" />
      {t.loading}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="state">
      <span className="state-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

/** The gateway's details are in English, so a title in the user's language goes before them. */
function useWording(error: Error | null): { title: string; detail?: string } {
  const t = useStrings(strings);
  const titles: Record<string, string | undefined> = t.problems;
  return {
    title: (error instanceof ApiError ? titles[error.code] : undefined) ?? t.failed,
    detail: hasCode(error, 'unreachable') ? t.unreachable : error?.message,
  };
}

/** For an action that failed. It shows nothing without an error. */
export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  const { title, detail } = useWording(error);
  return (
    error && (
      <Notice tone="bad" title={title}>
        {detail}
      </Notice>
    )
  );
}

/** In place of a view that could not load. */
function ErrorState({ error, retry }: { error: Error; retry?: () => unknown }): ReactNode {
  const t = useStrings(strings);
  const { title, detail } = useWording(error);
  const lasting = hasCode(error, 'not_found') ? SearchX : hasCode(error, 'forbidden') ? Lock : undefined;
  return (
    <div role="alert">
      <Empty
        icon={lasting ?? (isPassing(error) ? CloudOff : TriangleAlert)}
        title={title}
        action={retry && !lasting && <Button onClick={() => void retry()}>{t.retry}</Button>}
      >
        {hasCode(error, 'not_found') ? t.gone : detail}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  /** In place of a list with no items. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A query's loading, error and empty states. What was read stays through an outage, but not once it is refused. */
export function Loaded<Data>({
  query: { data, error, refetch },
  empty,
  children,
}: LoadedProps<Data>): ReactNode {
  if (error && (data === undefined || hasCode(error, 'not_found', 'forbidden')))
    return <ErrorState error={error} retry={refetch} />;
  if (data === undefined) return <Loading />;
  return empty !== undefined && Array.isArray(data) && data.length === 0 ? empty : children(data);
}

export function More({ list, label }: { list: UseInfiniteQueryResult; label?: string }): ReactNode {
  const t = useStrings(strings);
  if (!list.hasNextPage) return null;
  return (
    <Button
      variant="quiet"
      className="more"
      busy={list.isFetchingNextPage}
      onClick={() => void list.fetchNextPage()}
    >
      {label ?? t.more}
    </Button>
  );
}
