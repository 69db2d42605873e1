import type { QuizResult } from '@shirabe/contracts';
import { Check, FileText, RotateCcw, Trash2, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { api, path } from '../../api/client.ts';
import { useGet } from '../../api/queries.ts';
import { DocumentDialog } from '../../documents/DocumentDialog.tsx';
import { useFormat } from '../../i18n/format.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { FormDialog } from '../../ui/Dialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Page } from '../../ui/Page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Share } from './Share.tsx';
import { strings } from './strings.ts';

type Answered = NonNullable<QuizResult['questions']>[number];

function Review({ answered, number }: { answered: Answered; number: number }): ReactNode {
  const t = useStrings(strings);
  const [isOpen, setOpen] = useState(false);
  const { question, choices, chosen, correct, answer_index, explanation, citation, objections } = answered;
  return (
    <li className="card stack tight quiz-review">
      <div className="row between">
        <small>{t.question(number)}</small>
        <Badge tone={correct ? 'good' : chosen === null ? 'neutral' : 'bad'}>
          {correct ? t.right : chosen === null ? t.skipped : t.wrong}
        </Badge>
      </div>
      <h2>{question}</h2>
      <ul className="plain-list">
        {choices.map((choice, place) => {
          const isRight = place === answer_index;
          const tone = isRight ? 'tone-good' : place === chosen ? 'tone-bad' : undefined;
          return (
            <li key={place} className={tone}>
              {tone && (isRight ? <Check /> : <X />)}
              <span>{choice}</span>
              {tone && <small>{place === chosen ? t.yours : t.rightAnswer}</small>}
            </li>
          );
        })}
      </ul>
      <p>{explanation}</p>
      {objections.length > 0 && (
        <Notice tone="warn" title={t.doubted}>
          {objections.join(' ')}
        </Notice>
      )}
      {citation.kind === 'document' && (
        <Button variant="quiet" className="quiz-source" icon={FileText} onClick={() => setOpen(true)}>
          <span className="truncate">{citation.title}</span>
        </Button>
      )}
      {isOpen && (
        <DocumentDialog
          collection={citation.collection}
          id={citation.document_id}
          passage={citation}
          onClose={() => setOpen(false)}
        />
      )}
    </li>
  );
}

function ResultPage({ result }: { result: QuizResult }): ReactNode {
  const t = useStrings(strings);
  const format = useFormat();
  const navigate = useNavigate();
  const [isDeleting, setDeleting] = useState(false);
  const { id, run_id, score, total, difficulty, created_at, questions } = result;
  const remove = async (): Promise<void> => {
    await api.delete(path`/v1/quiz-results/${id}`);
    await navigate('/agents/quiz');
  };
  const actions = (
    <>
      {questions && (
        <Link className="button" to={path`/agents/quiz/runs/${run_id}`}>
          <RotateCcw />
          {t.again}
        </Link>
      )}
      <IconButton icon={Trash2} label={t.deleteResult} onClick={() => setDeleting(true)} />
    </>
  );
  return (
    <Page title={t.result} back={{ to: '/agents/quiz', label: t.quizzes }} actions={actions} narrow>
      <div className="card stack agent-form">
        <div className="quiz-score">
          <div className="quiz-ring">
            <svg viewBox="0 0 36 36" aria-hidden>
              <circle cx="18" cy="18" r="16" />
              {score > 0 && (
                <circle cx="18" cy="18" r="16" pathLength={total} strokeDasharray={`${score} ${total}`} />
              )}
            </svg>
            {format.percent(score / total)}
          </div>
          <div>
            <strong>{t.score(score, total)}</strong>
            <small>
              {t.difficulties[difficulty]} · {format.dateTime(created_at)}
            </small>
          </div>
        </div>
        <Share result={result} />
      </div>
      {questions ? (
        <ol className="plain-list stack">
          {questions.map((answered, at) => (
            <Review key={at} answered={answered} number={at + 1} />
          ))}
        </ol>
      ) : (
        <Notice tone="neutral">{t.withdrawn}</Notice>
      )}
      {isDeleting && (
        <FormDialog
          title={t.deleteResult}
          action={t.delete}
          danger
          onSubmit={remove}
          onClose={() => setDeleting(false)}
        >
          <p>{t.deleteWarning}</p>
        </FormDialog>
      )}
    </Page>
  );
}

export function ResultView(): ReactNode {
  const { id = '' } = useParams();
  const query = useGet<QuizResult>(path`/v1/quiz-results/${id}`);
  return <Loaded query={query}>{(result) => <ResultPage result={result} />}</Loaded>;
}
