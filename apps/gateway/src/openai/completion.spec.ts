import { expect, test } from '@jest/globals';
import { noUsage, type Citation, type Run } from '@shirabe/contracts';
import * as fc from 'fast-check';
import markdown from 'markdown-it';
import { endingOf } from './completion.ts';
import { withoutFooter } from './footer.ts';

const html = (text: string) => markdown({ html: true }).render(text);

function citation(more: Partial<Citation> = {}): Citation {
  const location = { start: 3, end: 9, heading: null, page: null };
  const names = { collection: 'dev', document_id: 'a/b.md', title: 'Guide', url: null };
  return { n: 1, kind: 'document', ...names, version: 1, modified_at: '', quote: '', location, ...more };
}

function reply(more: Partial<Run>) {
  const run = {
    run_id: 'RUN',
    status: 'answered',
    question: 'Why?',
    answer: 'So [1].',
    citations: [citation()],
  };
  const empty = { queries: [], degraded: [], pending: null, error: null, usage: noUsage() };
  const { rest, annotations } = endingOf({ ...run, ...empty, ...more } as Run, 'https://docs.test');
  return { content: rest, cited: annotations.map(({ url_citation }) => url_citation) };
}

test('a title shows as it is written, whatever Markdown it holds', () => {
  const signs = fc.constantFrom(...'a1_*`[]()<>!\\&;#~|:/-'.split(''), '&amp;', '<b>', '![x](y)', ' a ');
  const { escapeHtml } = markdown().utils;
  const property = fc.property(fc.string({ unit: signs, minLength: 1 }), fc.boolean(), (given, isLink) => {
    const title = given.replace(/ +/g, ' ').trim();
    const url = isLink ? 'https://wiki.test/a_(b' : null;
    const shown = isLink ? `<a href="https://wiki.test/a_%28b">${escapeHtml(title)}</a>` : escapeHtml(title);
    expect(html(reply({ citations: [citation({ title, url })] }).content)).toContain(
      `<li>[1] ${shown} · dev/a/b.md</li>`,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([null, 'javascript:alert(1)', 'wiki/page'])(
  'a document whose url is %s is cited by its address in the API',
  (url) => {
    const { content, cited } = reply({ citations: [citation({ url, title: ' ' })] });
    expect(html(content)).not.toContain('<a');
    expect(cited).toMatchObject([
      { url: 'https://docs.test/v1/collections/dev/documents/a%2Fb.md#char=3,9', title: 'a/b.md' },
    ]);
  },
);

test('offsets count code points, and two quotes from one page have addresses of their own', () => {
  const url = 'https://wiki.test/page';
  const answer = '𠮷野家🐨[1][2]。また[1]。';
  const { content, cited } = reply({ answer, citations: [citation({ url }), citation({ n: 2, url })] });
  expect(
    cited.map(({ start_index, end_index, url }) => [
      Array.from(content).slice(start_index, end_index).join(''),
      url,
    ]),
  ).toEqual([
    ['[1]', url],
    ['[2]', `${url}#:~:citation=2`],
    ['[1]', url],
  ]);
});

test.each([
  'See ![x](https://a.test/x) and <IMG src=y>, or use `vec![a]` [1].',
  'Run `a\nb` then ![p](https://a.test/a.png) and `c` [1].',
  '<div>`<img src=x>`</div>',
  '<image src=x> <link href=x> <script src=x></script>',
  '![x]\n\n[x]: https://a.test/x',
])('an answer loads nothing that a document names: %j', (answer) => {
  expect(html(reply({ answer }).content)).not.toMatch(/<(?:img|image|link|script|div)/i);
});

test.each(['Use `vec![a]` or `<img>` [1].', '```\nvec![1, 2]\n<img>\n```'])(
  'an answer keeps its code: %j',
  (answer) => {
    expect(reply({ answer }).content).toContain(answer);
  },
);

test('a run that waits for approval says for what, and how to give it', () => {
  const pending = {
    id: 'PENDING',
    tool: 'web_search',
    input: { query: 'tides' },
    destination: 'search.test',
    outcome_unknown: false,
    detail: '',
  };
  const { content } = reply({ status: 'interrupted', answer: '', citations: [], pending });
  expect(content).toMatch(
    /^\*\*Approval needed.*web_search.*search\.test.*tides.*shirabe resume RUN.*PENDING/s,
  );
  expect(withoutFooter(content)).toBe('');
});

test('general knowledge is marked as such, and a greeting is not', () => {
  const direct = { status: 'direct' as const, answer: 'Hello.', citations: [] };
  expect(reply({ ...direct, queries: ['why'] }).content).toContain('not from the documents');
  expect(reply(direct).content).toBe('Hello.');
});

test('a Japanese question gets Japanese headings, which a follow-up drops too', () => {
  const { content } = reply({ question: 'なぜですか？' });
  expect(content).toContain('**出典**');
  expect(withoutFooter(content)).toBe('So [1].');
});
