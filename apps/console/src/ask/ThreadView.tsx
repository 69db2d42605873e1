import type { Thread } from '@shirabe/contracts';
import { useInfiniteQuery } from '@tanstack/react-query';
import { GitBranch } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { Link } from 'react-router';
import { api, path } from '../api/client.ts';
import { useStrings } from '../i18n/strings.ts';
import { loadRun, useRun } from '../runs/live.ts';
import { quizIn } from '../agents/quiz/TakeQuiz.tsx';
import { RunView } from '../runs/RunView.tsx';
import { useTitle } from '../ui/Page.tsx';
import { Loaded, More } from '../ui/states.tsx';
import { Composer } from './Composer.tsx';
import { strings } from './strings.ts';
import { useThreadId } from './thread-id.ts';

const TURNS_AT_ONCE = 20;

const questionsIn = ({ messages }: Thread): Thread['messages'] =>
  messages.filter(({ role }) => role === 'user');

/** With its runs, so that the page appears whole. A run that fails to load says so in its own place. */
async function loadTurns(route: string, cursor: string | null, signal: AbortSignal): Promise<Thread> {
  const thread = await api.get<Thread>(route, { cursor, limit: TURNS_AT_ONCE }, signal);
  await Promise.allSettled(questionsIn(thread).map(({ run_id }) => loadRun(run_id)));
  return thread;
}

/** Brings the latest question up to the top as its answer grows, until the reader takes hold of the page. */
function follow(turns: HTMLElement, scroller: HTMLElement): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  let isFollowing = true;
  const catchUp = (): void => {
    if (isFollowing) turns.querySelector('.turn:last-of-type')?.scrollIntoView({ block: 'start' });
  };
  for (const type of ['wheel', 'touchmove', 'pointerdown', 'keydown'])
    scroller.addEventListener(type, () => (isFollowing = false), { signal, passive: true });
  const growth = new ResizeObserver(catchUp);
  growth.observe(turns);
  catchUp();
  return () => {
    growth.disconnect();
    listening.abort();
  };
}

function Turns({ pages, thread, more }: { pages: Thread[]; thread: Thread; more: ReactNode }): ReactNode {
  const t = useStrings(strings);
  const { thread_id, title, last_run_id, forked_from } = thread;
  const lastRun = useRun(last_run_id, { steps: false }).data?.run;
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const scroller = ref.current?.closest('main');
    return ref.current && scroller ? follow(ref.current, scroller) : undefined;
  }, [last_run_id]);
  return (
    <div className="thread">
      <h1 className="visually-hidden">{title}</h1>
      <div ref={ref} className="turns">
        {forked_from && (
          <Link className="page-back" to={path`/runs/${forked_from.run_id}`}>
            <GitBranch />
            {t.forkedFrom}
          </Link>
        )}
        {more}
        {pages
          .toReversed()
          .flatMap(questionsIn)
          .map(({ run_id, content }) => (
            <article key={run_id} className="turn">
              <h2>{content}</h2>
              <RunView runId={run_id} hasStop={false} renderOutput={quizIn} />
            </article>
          ))}
      </div>
      <div className="thread-foot">
        <Composer threadId={thread_id} lastRun={lastRun} />
      </div>
    </div>
  );
}

export function ThreadView(): ReactNode {
  const t = useStrings(strings);
  const id = useThreadId();
  const route = path`/v1/threads/${id}`;
  const query = useInfiniteQuery({
    queryKey: [route, 'turns'],
    queryFn: ({ pageParam, signal }) => loadTurns(route, pageParam, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
  });
  useTitle(t.ask);
  return (
    <Loaded query={query}>
      {({ pages }) =>
        pages[0] && (
          <Turns key={id} pages={pages} thread={pages[0]} more={<More list={query} label={t.earlier} />} />
        )
      }
    </Loaded>
  );
}
