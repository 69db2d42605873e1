import { describe, expect, it } from '@jest/globals';
import { plainText } from './plain-text.ts';

describe('plainText', () => {
  it.each([
    ['## Retries<a name="retries"></a>', 'Retries'],
    [
      'See [the guide](https://example.com/a_(b) "Guide") and ![a chart](c.png)\\.',
      'See the guide and a chart.',
    ],
    ['[![Build](b.svg)](https://example.com) <https://example.com>', 'Build https://example.com'],
    [
      'A **bold**, *slanted*, _quiet_, ***loud*** and ~~old~~ word',
      'A bold, slanted, quiet, loud and old word',
    ],
    [' ** [Name](#name) **   <a name="n"></a>', 'Name'],
    ['Enter **/dev/dri**.', 'Enter /dev/dri.'],
    ['| NotFound | No such table.', 'NotFound | No such table.'],
    ['これは**重要**です', 'これは重要です'],
    ['> - one\n  + two\n1. three\n\n---\nfour', 'one\ntwo\nthree\n\n\nfour'],
    ['built\\-in \\(ARN\\) max\\_size \\*stars\\*', 'built-in (ARN) max_size *stars*'],
    ['one<br>two &amp; <b>three</b>', 'one two & three'],
    ['| a | b |\n| --- | --- |\n| 1 | 2 |', 'a | b\n\n1 | 2'],
    ['Run `a *b* \\. <br>` or [`c`](c.md) or ``d`e``', 'Run a *b* \\. <br> or c or d`e'],
    ['```sh\n# note\n  - **x**\n```\n**after**', '# note\n  - **x**\nafter'],
  ])('reads %j as a person would', (markdown, expected) => {
    expect(plainText(markdown)).toBe(expected);
  });

  it.each([
    'ERR_CONN_42 comes from __init__ and _private_name',
    'a*b + c*d, 2 * 3 * 4 and x**2 + y**2',
    'def f(*args, **kwargs) and g(*args, **kwargs)',
    'Match *.log, *.txt, logs/*/old/* and **/a/**',
    'List<String> with <your-key> where a < b > c',
    'C:\\temp\\_old\\*.log and \\\\host\\share\\.git and dir\\file',
    'handlers[0](event) cites [12]',
    '#include and #42 at -5 or 3.5',
  ])('leaves %j alone', (text) => {
    expect(plainText(text)).toBe(text);
  });
});
