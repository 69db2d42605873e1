/** The headers that each field goes by, in lower case and with nothing but letters. */
const HEADERS = {
  question:
    /^(?:question|query|querie|prompt|input)s?(?:text)?$|^(?:質問|設問|問い?|問題|問い?合わ?せ|クエリー?)(?:文|内容)?$/,
  relevant:
    /^(?:expected|relevant|gold|correct|reference|source)?(?:document|doc|source|file)s?(?:id|name|path)?s?$|^relevant(?:ids)?$|^(?:正解|関連|期待|想定|参照|根拠)?(?:の|する|される)?(?:文書|ドキュメント|ファイル|資料|出典)(?:id|名|パス)?$/,
  answers:
    /^(?:expected|gold|correct|reference)?answers?(?:text)?$|^expected(?:text|output)$|^groundtruth$|^(?:期待|想定|模範|正解)?(?:の|する|される)?(?:回答|解答|答え)(?:文|例)?$|^正[解答]$/,
  answerable: /^(?:is)?answerable$|^回答(?:可能|可否)$/,
  answer_in_text: /^answerintext$/,
  collection: /^(?:expected)?collection$|^コレクション名?$/,
  id: /^(?:question|query|q)?(?:id|no|number)$|^(?:質問)?(?:番号|id)$|^項番$/,
};

export type Field = keyof typeof HEADERS;

/** A number or a remark in brackets is passed over, so "Document 2" and "質問（必須）" are known too. */
export function fieldOf(header: string): Field | undefined {
  const name = header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\([^()]*\)|\P{L}/gu, '');
  return (Object.keys(HEADERS) as Field[]).find((field) => HEADERS[field].test(name));
}
