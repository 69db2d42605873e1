import {
  limits,
  type Collection,
  type Difficulty,
  type DocumentSummary,
  type QuizInput,
} from '@shirabe/contracts';
import { useId, useState, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { path } from '../../api/client.ts';
import { useGet, useList } from '../../api/queries.ts';
import { useStrings } from '../../i18n/strings.ts';
import { Button } from '../../ui/Button.tsx';
import { Choice } from '../../ui/Choice.tsx';
import { Field, textIn } from '../../ui/Field.tsx';
import { ErrorNotice } from '../../ui/states.tsx';
import { useStart } from '../start.ts';
import { strings } from './strings.ts';

function DocumentFields({ given }: { given: URLSearchParams }): ReactNode {
  const t = useStrings(strings);
  const listId = useId();
  const { data: collections = [], error } = useList<Collection>('/v1/collections', {
    limit: limits.pageSize,
  });
  const [chosen, choose] = useState(given.get('collection'));
  const collection = chosen ?? collections.find(({ documents }) => documents > 0)?.name ?? '';
  const documents = useGet<{ items: DocumentSummary[] }>(path`/v1/collections/${collection}/documents`, {
    query: { limit: limits.pageSize },
    enabled: collection !== '',
  });
  return (
    <>
      <ErrorNotice error={error} />
      <Field label={t.collection}>
        <select name="collection" required value={collection} onChange={({ target }) => choose(target.value)}>
          {collections.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <Field label={t.sources.document} hint={t.documentHint}>
        <input
          name="document"
          required
          list={listId}
          autoComplete="off"
          defaultValue={given.get('document') ?? ''}
        />
      </Field>
      <datalist id={listId}>
        {documents.data?.items.map(({ id, title }) => (
          <option key={id} value={id} label={title} />
        ))}
      </datalist>
    </>
  );
}

export function QuizForm(): ReactNode {
  const t = useStrings(strings);
  const [given] = useSearchParams();
  const start = useStart('quiz');
  const [source, setSource] = useState<keyof typeof t.sources>(given.has('document') ? 'document' : 'topic');
  const [difficulty, setDifficulty] = useState<Difficulty>('medium');
  // Kept here, so that a look at another source doesn't lose them.
  const [texts, setTexts] = useState({ topic: '', notes: '' });
  const submit = (form: FormData): void => {
    const material =
      source === 'document'
        ? { document: { collection: textIn(form, 'collection'), document_id: textIn(form, 'document') } }
        : { [source]: texts[source] };
    start.mutate({ ...material, difficulty, count: Number(textIn(form, 'count')) } satisfies QuizInput);
  };
  return (
    <form
      className="card stack agent-form"
      onSubmit={(event) => {
        event.preventDefault();
        submit(new FormData(event.currentTarget));
      }}
    >
      <Choice label={t.source} options={t.sources} value={source} onChange={setSource} />
      {source === 'document' && <DocumentFields given={given} />}
      {source === 'topic' && (
        <Field label={t.sources.topic} hint={t.topicHint}>
          <input
            required
            value={texts.topic}
            onChange={({ target }) => setTexts({ ...texts, topic: target.value })}
          />
        </Field>
      )}
      {source === 'notes' && (
        <Field label={t.sources.notes} hint={t.notesHint}>
          <textarea
            required
            className="quiz-notes"
            value={texts.notes}
            onChange={({ target }) => setTexts({ ...texts, notes: target.value })}
          />
        </Field>
      )}
      <ErrorNotice error={start.error} />
      <div className="quiz-options">
        <Field label={t.count}>
          <input name="count" type="number" required min={1} max={30} defaultValue={5} />
        </Field>
        <Choice label={t.difficulty} options={t.difficulties} value={difficulty} onChange={setDifficulty} />
        <Button type="submit" variant="primary" busy={start.isPending}>
          {t.make}
        </Button>
      </div>
    </form>
  );
}
