import './quiz.css';
import type { QuizResult } from '@shirabe/contracts';
import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { path } from '../../api/client.ts';
import { useList } from '../../api/queries.ts';
import { useFormat } from '../../i18n/format.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Page } from '../../ui/Page.tsx';
import { ErrorNotice, More } from '../../ui/states.tsx';
import { useAgentWords } from '../names.ts';
import { PastRuns } from '../PastRuns.tsx';
import { strings as ofAgents } from '../strings.ts';
import { QuizForm } from './QuizForm.tsx';
import { strings } from './strings.ts';

function Results(): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const list = useList<Omit<QuizResult, 'questions'>>('/v1/quiz-results', { limit: 5 });
  if (!list.data?.length) return <ErrorNotice error={list.error} />;
  return (
    <section className="stack tight">
      <h2>{t.results}</h2>
      <ul className="plain-list entries">
        {list.data.map(({ id, score, total, difficulty, created_at, share_url }) => (
          <li key={id}>
            <div className="entry-words">
              <Link className="entry-title" to={path`/agents/quiz/results/${id}`}>
                {t.score(score, total)}
              </Link>
              <small>
                {t.difficulties[difficulty]} · {format.dateTime(created_at)}
              </small>
            </div>
            {share_url && <Badge icon={Link2}>{t.hasLink}</Badge>}
          </li>
        ))}
      </ul>
      <More list={list} />
    </section>
  );
}

export function QuizView(): ReactNode {
  const t = useStrings(strings);
  const { title, description } = useAgentWords()({ name: 'quiz' });
  return (
    <Page
      title={title}
      description={description}
      back={{ to: '/agents', label: useStrings(ofAgents).title }}
      narrow
    >
      <QuizForm />
      <Results />
      <PastRuns agent="quiz" title={t.quizzes} />
    </Page>
  );
}
