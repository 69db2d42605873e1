import {
  distinctDegradations,
  gradeOf,
  noUsage,
  type Citation,
  type Degradation,
  type Passage,
  type Run,
  type SentenceGrade,
  type Source,
  type StepEvent,
  type TextEvent,
  type UsedModel,
} from '@shirabe/contracts';
import { excerptOf } from '@shirabe/documents';
import { fold, withMarkers } from '@shirabe/language';

/** All that a run has shown so far. It is stored with every event, so a resumed run carries on after what was sent. */
export interface Outcome extends Pick<
  Run,
  | 'status'
  | 'answer'
  | 'citations'
  | 'route'
  | 'queries'
  | 'grade'
  | 'usage'
  | 'models'
  | 'degraded'
  | 'error'
  | 'output'
> {
  /** The question as it was made to stand alone. */
  standalone: string | null;
  /** The answer's sentences, without markers. */
  sentences: string[];
  /** The number of the last event. */
  events: number;
}

export function blankOutcome(): Outcome {
  return {
    status: 'running',
    answer: '',
    citations: [],
    route: { collections: [], reason: '' },
    queries: [],
    grade: null,
    usage: noUsage(),
    models: [],
    degraded: [],
    error: null,
    output: null,
    standalone: null,
    sentences: [],
    events: 0,
  };
}

export type Event = { event: 'step'; data: StepEvent } | { event: 'text'; data: TextEvent };

/** A document, or an earlier turn of the same thread and so all that is behind that. */
export type Basis = Source | { from_run: string };

/** Stores an event, the outcome after it and the sources newly read, all or nothing. */
export type Save = (event: Event, outcome: Outcome, sources: Basis[]) => Promise<void>;

interface Sentence {
  text: string;
  gap: string;
  /** Stretches of passages' text. */
  quotes: { passage: Passage; start: number; end: number }[];
  grade?: SentenceGrade;
}

/** A run's way to its caller. Citations are made only here, and only by cutting a stored passage. */
export class Transcript {
  #unsaved: Basis[] = [];

  constructor(
    readonly outcome: Outcome,
    private readonly save: Save,
  ) {}

  hasAnswer(): boolean {
    return this.outcome.citations.length > 0;
  }

  cites({ collection, document_id, location }: Passage): boolean {
    return this.outcome.citations.some(
      (cited) =>
        cited.collection === collection &&
        cited.document_id === document_id &&
        cited.location.start >= location.start &&
        cited.location.end <= location.end,
    );
  }

  sentences(): string[] {
    return [...this.outcome.sentences];
  }

  /** Notes documents that whatever comes next is derived from. They are stored with the next step. */
  read(sources: Basis[]): void {
    this.#unsaved.push(...sources);
  }

  /** The sources noted since the last event, for whoever stores something derived from them before the next. */
  takeSources(): Basis[] {
    return this.#unsaved.splice(0);
  }

  used(model: UsedModel): void {
    const { models } = this.outcome;
    if (!models.some(({ role, name }) => role === model.role && name === model.name)) models.push(model);
  }

  degrade(...more: Degradation[]): void {
    this.outcome.degraded = distinctDegradations([...this.outcome.degraded, ...more]);
  }

  step(node: string, detail: string, changes: Partial<Outcome> = {}): Promise<void> {
    return this.#emit({ event: 'step', data: { node, detail } }, changes);
  }

  /** The whole of a reply that cites nothing. */
  async say(text: string): Promise<void> {
    if (this.outcome.answer === '')
      await this.#emit({ event: 'text', data: { text, citations: [] } }, { answer: text });
  }

  /** An agent's whole result at once, so that a crash leaves all of it or none. */
  async conclude(result: Pick<Outcome, 'status' | 'answer' | 'output'> & Partial<Outcome>): Promise<void> {
    const { answer: text, citations = [] } = result;
    if (this.outcome.answer === '') await this.#emit({ event: 'text', data: { text, citations } }, result);
  }

  /** A sentence that was sent before, by an earlier draft or before a crash, is not sent again. */
  async send({ text, gap, quotes, grade }: Sentence): Promise<void> {
    const { answer, sentences, citations: before } = this.outcome;
    const gist = (sentence: string) =>
      fold(sentence)
        .toLowerCase()
        .replace(/\s+|[.。]$/g, '');
    if (sentences.some((sent) => gist(sent) === gist(text))) return;

    const citations = [...before];
    const numbers = numberQuotes(quotes, citations);
    const space = answer === '' ? '' : gap || (answer.endsWith('。') ? '' : ' ');
    const added = space + withMarkers(text, numbers);
    const graded = [...(this.outcome.grade?.sentences ?? []), ...(grade ? [grade] : [])];
    await this.#emit(
      { event: 'text', data: { text: added, citations: citations.slice(before.length) } },
      {
        answer: answer + added,
        citations,
        sentences: [...sentences, text],
        grade: graded.length > sentences.length ? gradeOf(graded, true) : null,
      },
    );
  }

  async #emit(event: Event, changes: Partial<Outcome>): Promise<void> {
    const next = { ...changes, events: this.outcome.events + 1 };
    await this.save(event, { ...this.outcome, ...next }, this.#unsaved);
    Object.assign(this.outcome, next);
    this.#unsaved = [];
  }
}

/** The number of each quote. Those that `citations` lacks are added to it. */
export function numberQuotes(quotes: Sentence['quotes'], citations: Citation[]): number[] {
  return quotes.map((quote) => {
    const citation = cite(quote, citations.length + 1);
    const same = citations.find((other) => isSameQuote(other, citation));
    if (!same) citations.push(citation);
    return (same ?? citation).n;
  });
}

export function cite({ passage, start, end }: Sentence['quotes'][number], n: number): Citation {
  const { collection, document_id, version, title, modified_at } = passage;
  const { text, location, url } = excerptOf(passage, { start, end });
  return {
    n,
    kind: collection === '' ? 'web' : 'document',
    collection,
    document_id,
    version,
    title,
    modified_at,
    url,
    quote: text,
    location,
  };
}

function isSameQuote(a: Citation, b: Citation): boolean {
  return (
    a.collection === b.collection &&
    a.document_id === b.document_id &&
    a.location.start === b.location.start &&
    a.quote === b.quote
  );
}
