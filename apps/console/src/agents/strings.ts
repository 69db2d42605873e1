import { defineStrings } from '../i18n/strings.ts';

export const strings = defineStrings(
  {
    title: 'Agents',
    about: 'For work that takes more than one answer.',
    needsModel: 'Needs a chat model',
    needsModelAdmin:
      'This agent writes, and Shirabe has no chat model. Set SHIRABE_MODEL and OPENAI_BASE_URL, then start it again. Questions and quizzes work without one.',
    needsModelHint:
      'This agent writes, and Shirabe has no chat model. An admin can add one. Questions and quizzes work without it.',
    fields: { topic: 'Topic', title: 'Title', description: 'Description', task: 'Task' },
    optional: (label: string) => `${label} (optional)`,
    oneALine: 'One on each line.',
    booleans: { true: 'Yes', false: 'No' },
    start: 'Start',
    pastRuns: 'Your earlier runs',
    another: 'Start another',
    download: 'Save as Markdown',
  },
  {
    title: 'エージェント',
    about: 'ひとつの回答では終わらない作業を任せられます。',
    needsModel: 'チャットモデルが必要',
    needsModelAdmin:
      'このエージェントは文章を書くため、チャットモデルが必要です。SHIRABE_MODEL と OPENAI_BASE_URL を設定して再起動してください。質問とクイズはそのまま使えます。',
    needsModelHint:
      'このエージェントは文章を書くため、チャットモデルが必要です。管理者に設定を依頼してください。質問とクイズはそのまま使えます。',
    fields: { topic: 'トピック', title: 'タイトル', description: '説明', task: 'タスク' },
    optional: (label) => `${label}（任意）`,
    oneALine: '1行にひとつずつ入力します。',
    booleans: { true: 'はい', false: 'いいえ' },
    start: '開始',
    pastRuns: 'これまでの実行',
    another: '新しく始める',
    download: 'Markdown で保存',
  },
);
