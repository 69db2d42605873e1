import type { PreTrainedTokenizer } from '@huggingface/transformers';
import type { LocalModelSettings } from '@shirabe/contracts';
import type { ModelSpec } from '../local/onnx-process.ts';
import { openNetwork, serveModel, type OpenModel } from '../local/serve-model.ts';
import { batchesByLength, framed, type Frame } from './framing.ts';

export type Pair = readonly [first: string, second: string];

/** No token is longer than this, as a rule, so the rest of a text would be tokenised only to be cut off. */
const TOKEN_CHARACTERS = 16;

function frameOf(tokenizer: PreTrainedTokenizer): Frame {
  const word = tokenizer.encode('a', { add_special_tokens: false });
  const { input_ids: ids, token_type_ids: types } = tokenizer('a', {
    text_pair: 'a',
    return_tensor: false,
    return_token_type_ids: true,
  }) as { input_ids: number[]; token_type_ids?: number[] };
  const first = ids.findIndex((id) => word.includes(id));
  const last = ids.findLastIndex((id) => word.includes(id));
  return {
    head: ids.slice(0, first),
    middle: ids.slice(first + word.length, last + 1 - word.length),
    tail: ids.slice(last + 1),
    secondType: types?.at(-1) ?? 0,
  };
}

/** Its shape is the names of its outputs, and it gives each pair a logit for each. */
async function open(spec: ModelSpec<LocalModelSettings>): Promise<OpenModel<string[], Pair[], number[][]>> {
  const network = await openNetwork(spec, 'AutoModelForSequenceClassification');
  const { tokenizer, window } = network;
  const { id2label } = network.config as { id2label?: Partial<Record<number, string>> };
  const frame = frameOf(tokenizer);
  const encode = (text: string): number[] =>
    tokenizer.encode(text.slice(0, window * TOKEN_CHARACTERS), { add_special_tokens: false });

  async function run(pairs: Pair[]): Promise<number[][]> {
    const rows = pairs.map(([a, b], at) => ({ ...framed(encode(a), encode(b), frame, window), at }));
    const results: number[][] = [];
    for (const batch of batchesByLength(rows)) {
      const padded = (values: number[], filler = 0): number[] =>
        Array.from({ length: batch[0]?.ids.length ?? 0 }, (_, at) => values[at] ?? filler);
      const { logits } = await network.forward({
        input_ids: batch.map(({ ids }) => padded(ids, tokenizer.pad_token_id)),
        attention_mask: batch.map(({ ids }) => padded(ids.map(() => 1))),
        token_type_ids: batch.map(({ types }) => padded(types)),
      });
      if (logits?.dims.length !== 2) throw new Error('it does not score pairs of texts');
      const found = logits.to('float32').tolist() as number[][];
      for (const [row, { at }] of batch.entries()) results[at] = found[row] ?? [];
    }
    return results;
  }

  return {
    run,
    async shape() {
      const [logits = []] = await run([['a', 'a']]);
      return logits.map((_, at) => id2label?.[at]?.toLowerCase() ?? '');
    },
  };
}

serveModel(open);
