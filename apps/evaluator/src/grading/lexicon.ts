import { stem, stopWords } from '@shirabe/language';

function keysOf(list: string): string[] {
  return list.trim().split(/\s+/).map(stem);
}

/** Words that a writer adds or drops without changing a fact. */
const light = new Set(
  keysOf(`according actually additionally addition along already although among another around approximately
  roughly nearly based basically called case certain come consist contain currently default due either else ensure
  especially etc even every example finally furthermore generally get give given go got hand happen hence here
  however include indeed instead instance involve known let like made make mean meanwhile moreover namely next now
  occur often okay ok order overall particularly perform place please provide put rather really refer regarding period
  respectively set several simply since something specifically still system take therefore thing though throughout
  thus total toward towards typically up use usually various way well whereas yet it's that's there's here's you'll
  場合 際 時 事 為 等 的 及 又 方 行 約 合計 使 使用 利用 可能 出来 中 内 目 化 性 用 者 同 次 他 例 システム デフォルト 既定 設定`),
);

/** Words with which an answer talks about itself or its sources. */
const framing = new Set(
  keysOf(`answer question passage source document documentation context information text mention state say said
  describe explain specify specific explicitly directly clear note summary summarize conclusion conclude brief briefly
  short detail step follow instruction sure certainly course hope help helpful know further glad happy discuss highlight emphasize
  anything exact explanation
  回答 答 質問 資料 文書 ドキュメント 情報 記載 説明 手順 以下 通 下記 承知 参考`),
);

/** Each line is one meaning; `/` puts its opposite beside it. */
const GRADED = `
  increase raise rise rose grow grew boost elevate enhance augment amplify risen grown high higher greater more large larger big bigger 増加 増 増大 上昇 向上 上 高 多 大 / decrease reduce reduction lower low fall fell fallen drop dropped lessen decline diminish shrink less fewer small smaller 減少 減 低下 削減 下 低 少 小
  above exceed 超 超過 / below 未満
  maximum max 最大 最高 上限 最長 以下 以内 / minimum min 最小 最低 下限 最短 以上
  before prior earlier 前 以前 事前 / after later afterwards 後 以後 以降 事後
  fast faster quick quickly quicker rapid rapidly accelerate 速 早 高速 / slow slower slowly 遅 低速
  longer 長 / shorter 短
  improve better best 改善 / worsen worse worst impair harm damage 悪化
  promote stimulate induce encourage facilitate activate activation upregulate 促進 / inhibit suppress repress impede hinder discourage attenuate deactivate inactivate downregulate 抑制 阻害
  start begin began launch 開始 起動 / stop halt 終了 停止
  add adding added 追加 / remove delete erase purge 削除 消去
  first 最初 / last 最後
  new newer newest latest 新 / old older oldest 古 旧
  positive positively / negative negatively
  strong stronger strengthen 強 / weak weaker weaken 弱
  upload アップロード / download ダウンロード
  import / export
  encrypt / decrypt
  input 入力 / output 出力
  inside internal 内部 社内 / outside external 外部 社外
  always / sometimes
  win won 勝利 / lose lost 敗北
  hot hotter warm warmer 高温 / cold colder cool cooler 低温
  cheap cheaper inexpensive 安価 / expensive costly 高価
  easy easier 容易 簡単 / difficult harder 困難
  north northern 北 / south southern 南
  east eastern 東 / west western 西
  men male 男性 / women female 女性
  frequent frequently 頻繁 / rare infrequent 稀
  overestimate / underestimate
  profit 黒字 / deficit 赤字
  購入 / 売却`;

/** Here "not" one side means the other. */
const EXCLUSIVE = `
  enable 有効 オン / disable 無効 オフ
  allow permit accept 許可 / forbid forbidden prohibit deny reject refuse block ban disallow 禁止 拒否
  require need mandatory necessary 必要 必須 / optional 任意
  succeed success successful successfully 成功 / fail failure 失敗
  automatic automatically 自動 / manual manually 手動
  public publicly 公開 / private privately
  present presence / absent absence
  true / false
  safe safely 安全 / dangerous hazardous 危険
  open / close`;

const SYNONYMS = `
  keep kept retain store save hold held preserve 保存 保管 保持
  retry reattempt 再試行 リトライ
  attempt try
  send sent deliver transmit 送信 送付 送
  notify alert 通知
  run ran execute 実行 実施
  create generate produce build built 作成 生成
  change modify alter 変更
  show shown display demonstrate indicate reveal 表示
  find found detect discover
  check verify confirm validate 確認 検証
  cost price fee 料金 費用 価格
  choose chose chosen select pick 選択
  fix repair resolve 修正
  finish complete 完了
  restart reboot
  approve approval 承認
  cause lead led result trigger
  associate link relate correlate
  problem issue
  customer client 顧客 客
  error エラー
  employee staff 社員 従業員
  main primary primarily mainly
  write wrote written
  pay paid payment
  day daily
  night nightly
  week weekly
  month monthly
  year yearly annual annually
  hour hourly
  buy bought purchase
  sell sold
  affect impact influence effect
  recommend suggest advise
  important crucial essential critical vital
  help aid assist
  type kind
  method technique approach
  ship dispatch 出荷 発送
  manage oversee supervise
  eligible qualify entitle
  contribute 寄与 貢献
  death die mortality
  tumor tumour
  labor labour
  color colour
  behavior behaviour`;

const REVERSING_PREFIX =
  /^(?:un|in(?!form|stall)|im(?=p[eo])|ir|il|dis(?!play|cover)|non|de(?=activ|regi|compr))([a-z]{4,30})$/;

/** What a word means, and which side of that meaning it takes if it has an opposite. */
export interface Sense {
  key: string;
  side?: number;
  exclusive?: boolean;
  /** The key of the word that this one reverses with a prefix, as "unsafe" does "safe". */
  reverses?: string;
}

function sensesOf(table: string, exclusive: boolean): [string, Sense][] {
  return table
    .trim()
    .split('\n')
    .flatMap((line) => {
      const sides = line.split('/').map(keysOf);
      const key = sides[0]?.[0] ?? '';
      return sides.flatMap((words, side) =>
        words.map((word): [string, Sense] => [word, sides.length > 1 ? { key, side, exclusive } : { key }]),
      );
    });
}

const senses = new Map([
  ...sensesOf(SYNONYMS, false),
  ...sensesOf(GRADED, false),
  ...sensesOf(EXCLUSIVE, true),
]);

/** The sense of a lower-case word, or nothing if it states no fact. */
export function senseOf(word: string): Sense | undefined {
  const key = stem(word);
  const sense = senses.get(key);
  if (sense?.side !== undefined) return sense;
  if (stopWords.has(word) || light.has(key)) return undefined;
  const base = REVERSING_PREFIX.exec(word)?.[1];
  return sense ?? { key, reverses: base && senseOf(base)?.key };
}

const TRENDS = new Set(keysOf('increase promote improve fast positive strong longer'));

/** Which way a word says that something goes, 0 for up and 1 for down, whatever it is that goes. */
export function trendOf({ key, side }: Sense): number | undefined {
  return TRENDS.has(key) ? side : undefined;
}

export function forbids({ key, side }: Sense): boolean {
  return key === 'allow' && side === 1;
}

export function isFraming(word: string): boolean {
  return framing.has(stem(word.toLowerCase()));
}
