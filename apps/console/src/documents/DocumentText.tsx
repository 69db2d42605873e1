import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useStrings } from '../i18n/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Markdown, type Stretch } from '../ui/Markdown.tsx';
import { strings } from './strings.ts';

/** Characters shown on each side at first, and added at a time: a whole book would freeze the tab. */
export const WINDOW = 50_000;

function PlainText({ text, highlight }: { text: string; highlight?: Stretch }): ReactNode {
  const t = useStrings(strings);
  const { start = 0, end = 0 } = highlight ?? {};
  const [before, setBefore] = useState(WINDOW);
  const [after, setAfter] = useState(WINDOW);
  return (
    <div className="stack">
      {start > before && (
        <Button className="more" onClick={() => setBefore(before + WINDOW)}>
          {t.earlier}
        </Button>
      )}
      <div className="document-plain">
        {text.slice(Math.max(0, start - before), start)}
        {highlight && <mark>{text.slice(start, end)}</mark>}
        {text.slice(end, end + after)}
      </div>
      {end + after < text.length && (
        <Button className="more" onClick={() => setAfter(after + WINDOW)}>
          {t.later}
        </Button>
      )}
    </div>
  );
}

interface DocumentTextProps {
  text: string;
  highlight?: Stretch;
  isPlain: boolean;
}

export function DocumentText({ text, highlight, isPlain }: DocumentTextProps): ReactNode {
  const t = useStrings(strings);
  const ref = useRef<HTMLElement>(null);
  // Not a layout effect: a cached text is rendered before its dialog has opened.
  useEffect(() => {
    ref.current?.querySelector('mark')?.scrollIntoView({ block: 'center' });
  }, [isPlain, highlight?.start]);
  // So that the arrow keys scroll the text.
  useEffect(() => ref.current?.focus({ preventScroll: true }), []);
  const Text = isPlain ? PlainText : Markdown;
  return (
    <section ref={ref} className="document-text" tabIndex={0} aria-label={t.text}>
      <Text text={text} highlight={highlight} />
    </section>
  );
}
