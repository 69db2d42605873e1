import './quiz.css';
import type { Quiz, QuizAnswers, QuizResult, Run } from '@shirabe/contracts';
import { useMutation } from '@tanstack/react-query';
import { ArrowLeft } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { api, path } from '../../api/client.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { ErrorNotice } from '../../ui/states.tsx';
import { strings } from './strings.ts';

function TakeQuiz({ run }: { run: Run }): ReactNode {
  const t = useStrings(strings);
  const navigate = useNavigate();
  const { questions } = run.output as Quiz;
  const [at, setAt] = useState(0);
  const [answers, setAnswers] = useState<(number | null)[]>(() => questions.map(() => null));
  const submit = useMutation({
    mutationFn: () =>
      api.post<QuizResult>('/v1/quiz-results', { run_id: run.run_id, answers } satisfies QuizAnswers),
    onSuccess: ({ id }) => navigate(path`/agents/quiz/results/${id}`),
  });
  const group = useRef<HTMLFieldSetElement>(null);
  // Arrows then choose and Enter goes on, and a screen reader reads each new question.
  useEffect(() => {
    const choices = [...(group.current?.querySelectorAll('input') ?? [])];
    (choices.find(({ checked }) => checked) ?? choices[0])?.focus({ preventScroll: true });
  }, [at]);
  const current = questions[at];
  if (!current) return null;

  const isLast = at === questions.length - 1;
  const isAnswered = answers[at] !== null;
  const answered = answers.filter((answer) => answer !== null).length;
  return (
    <form
      className="card stack agent-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (isLast) submit.mutate();
        else setAt(at + 1);
      }}
    >
      <div className="stack tight">
        <small>{t.position(at + 1, questions.length)}</small>
        <progress aria-label={t.answered} value={answered} max={questions.length} />
      </div>
      <fieldset key={at} ref={group} className="quiz-question">
        <legend>{current.question}</legend>
        {current.choices.map((choice, place) => (
          <label key={place} className="quiz-choice">
            <input
              type="radio"
              name="choice"
              checked={answers[at] === place}
              onChange={() => setAnswers(answers.with(at, place))}
            />
            {choice}
          </label>
        ))}
      </fieldset>
      {current.objections.length > 0 && <Notice tone="warn">{t.doubted}</Notice>}
      <ErrorNotice error={submit.error} />
      <div className="row end">
        {at > 0 && (
          <Button variant="quiet" className="quiz-back" icon={ArrowLeft} onClick={() => setAt(at - 1)}>
            {t.back}
          </Button>
        )}
        <Button type="submit" variant={isAnswered ? 'primary' : 'plain'} busy={submit.isPending}>
          {isLast ? t.finish : isAnswered ? t.next : t.skip}
        </Button>
      </div>
    </form>
  );
}

/** A quiz to take, in place of its run's text. Nothing for any other agent. */
export function quizIn(run: Run): ReactNode {
  return run.agent === 'quiz' && <TakeQuiz run={run} />;
}
