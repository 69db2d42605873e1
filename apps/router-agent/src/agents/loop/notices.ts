import { languageOf } from '@shirabe/language';

const notices = {
  unchecked: {
    en: "This is the model's own wording. It was not checked against any source.",
    ja: '以下はモデルが書いたもので、出典とは照合していません。',
  },
  partlyChecked: {
    en: "Only the sentences that end in a citation were checked. The rest is the model's own wording.",
    ja: '出典番号のある文だけを照合しました。それ以外はモデルが書いたものです。',
  },
  stopped: {
    en: 'The agent has no reply of its own to give.',
    ja: 'エージェントは回答をまとめられませんでした。',
  },
};

export function notice(name: keyof typeof notices, task: string): string {
  return notices[name][languageOf(task)];
}
