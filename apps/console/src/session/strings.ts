import { defineStrings } from '../i18n/strings.ts';

export const strings = defineStrings(
  {
    signIn: 'Sign in',
    tagline: 'Cited, checked answers from your team’s documents.',
    sso: 'Sign in with single sign-on',
    or: 'or',
    key: 'Key',
    keyHint: 'One that an admin made for you, or the admin key.',
    badKey: 'That key isn’t valid. It may be mistyped, expired or revoked.',
    badLink: 'This link has been used, or has expired.',
    ended: 'Your session has ended. Sign in again to go on where you were.',
    local: 'Running Shirabe yourself? This command prints a link that signs you in:',
  },
  {
    signIn: 'サインイン',
    tagline: 'チームの文書から、出典を確かめた回答を。',
    sso: 'シングルサインオンでサインイン',
    or: 'または',
    key: 'キー',
    keyHint: '管理者が発行したキー、または管理者キーを入力します。',
    badKey: 'このキーは無効です。入力の誤り、期限切れ、または失効の可能性があります。',
    badLink: 'このリンクは使用済みか、有効期限が切れています。',
    ended: 'セッションが終了しました。もう一度サインインすると、続きから再開できます。',
    local: 'ご自身で Shirabe を動かしている場合は、次のコマンドでサインイン用のリンクを表示できます。',
  },
);
