import type { Language } from '@shirabe/language';
import type { TextKind } from './embedder.ts';
import { cosine } from './vectors.ts';

const TRANSLATIONS: [japanese: string, english: string][] = [
  ['新入社員の有給休暇は何日ですか。', 'How many days of paid leave do new employees get?'],
  ['海外出張は誰が承認しますか。', 'Who approves a business trip abroad?'],
  ['パスワードを忘れてしまいました。', 'I have forgotten my password.'],
  ['解約したら返金されますか。', 'Do I get my money back if I cancel?'],
  ['運動は高齢者の血圧を下げる。', 'Exercise lowers blood pressure in older adults.'],
  ['その灯台はいつ建てられましたか。', 'When was the lighthouse built?'],
  ['氷河はなぜ夏に速く動くのですか。', 'Why do glaciers move faster in summer?'],
  ['魚は何度で保存すればよいですか。', 'At what temperature should fish be stored?'],
];

/** A model reads Japanese if it finds the translations of nearly all of some sentences. Guessing finds one in eight. */
export async function measureLanguages(
  embed: (texts: string[], kind: TextKind) => Promise<Float32Array[]>,
): Promise<Language[]> {
  const japanese = await embed(
    TRANSLATIONS.map(([text]) => text),
    'query',
  );
  const english = await embed(
    TRANSLATIONS.map(([, text]) => text),
    'passage',
  );
  const found = japanese.filter((vector, at) => {
    const row = english.map((other) => cosine(vector, other));
    return row.indexOf(Math.max(...row)) === at;
  });
  return found.length >= TRANSLATIONS.length - 1 ? ['en', 'ja'] : ['en'];
}
