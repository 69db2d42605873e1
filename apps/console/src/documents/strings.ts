import { defineStrings } from '../i18n/strings.ts';

export const strings = defineStrings(
  {
    page: (n: number) => `page ${n}`,
    slide: (n: number) => `slide ${n}`,
    rows: (range: string) => `${range.includes('–') ? 'rows' : 'row'} ${range}`,
    lines: (range: string) => `${range.includes('–') ? 'lines' : 'line'} ${range}`,
    version: (n: number) => `version ${n}`,
    original: 'Open the original',
    download: 'Download',
    plain: 'Plain text',
    text: 'The document’s text',
    earlier: 'Show earlier text',
    later: 'Show later text',
    changed: 'The document has changed since it was quoted',
    stillThere: 'The quote is still in it.',
  },
  {
    page: (n) => `${n} ページ`,
    slide: (n) => `スライド ${n}`,
    rows: (range) => `${range} 行目`,
    lines: (range) => `${range} 行目`,
    version: (n) => `バージョン ${n}`,
    original: '原本を開く',
    download: 'ダウンロード',
    plain: 'プレーンテキスト',
    text: '文書の本文',
    earlier: '前の部分を表示',
    later: '続きを表示',
    changed: '引用された後に文書が更新されています',
    stillThere: '引用箇所は現在の版にもあります。',
  },
);
