// A real ONNX model of a few hundred bytes, for the real runtime and tokeniser to run. It stands in
// for a trained cross-encoder: each logit is a sum of the weights of a pair's words.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

type Field = [number: number, value: number | string | Buffer];

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

/** A protobuf message. The field numbers are those of onnx.proto. */
function message(...fields: Field[]): Buffer {
  return Buffer.concat(
    fields.flatMap(([number, value]) =>
      typeof value === 'number'
        ? [Buffer.from([...varint(number * 8), ...varint(value)])]
        : [Buffer.from([...varint(number * 8 + 2), ...varint(Buffer.byteLength(value))]), Buffer.from(value)],
    ),
  );
}

const [FLOAT, INT64] = [1, 7];
const [INT_ATTRIBUTE, STRING_ATTRIBUTE] = [2, 3];

function network(table: number[][]): Buffer {
  const node = (operator: string, inputs: string[], output: string, ...rest: Field[]): Field => [
    1,
    message(...inputs.map((name): Field => [1, name]), [2, output], [4, operator], ...rest),
  ];
  const tensor = (name: string, type: number): Buffer =>
    message([1, name], [2, message([1, message([1, type])])]);
  const weights = Buffer.from(Float32Array.from(table.flat()).buffer);
  const graph = message(
    node('Gather', ['table', 'input_ids'], 'rows'),
    node('Add', ['attention_mask', 'token_type_ids'], 'counts'),
    node('Cast', ['counts'], 'times', [5, message([1, 'to'], [3, FLOAT], [20, INT_ATTRIBUTE])]),
    node('Einsum', ['rows', 'times'], 'logits', [
      5,
      message([1, 'equation'], [4, 'btl,bt->bl'], [20, STRING_ATTRIBUTE]),
    ]),
    [2, 'tiny'],
    [5, message([1, table.length], [1, table[0]?.length ?? 0], [2, FLOAT], [8, 'table'], [9, weights])],
    ...['input_ids', 'attention_mask', 'token_type_ids'].map((name): Field => [11, tensor(name, INT64)]),
    [12, tensor('logits', FLOAT)],
  );
  return message([1, 8], [7, graph], [8, message([2, 17])]);
}

/**
 * Writes the model into `folder`. `words` gives a lower-case word its weight for each label. A word counts
 * once in the first text and twice in the second; padding would count for 100 if it were read.
 */
export async function writeTinyCrossEncoder(
  folder: string,
  labels: string[],
  words: Record<string, number[]>,
): Promise<void> {
  const all = (weight: number): number[] => labels.map(() => weight);
  const table = { '[PAD]': all(100), '[UNK]': all(0), '[CLS]': all(0), '[SEP]': all(0), ...words };
  const vocab = Object.fromEntries(Object.keys(table).map((word, id) => [word, id]));
  const files = {
    'config.json': { model_type: 'bert', id2label: Object.fromEntries(labels.entries()) },
    'tokenizer_config.json': { tokenizer_class: 'BertTokenizer', pad_token: '[PAD]', model_max_length: 512 },
    'tokenizer.json': {
      added_tokens: [],
      normalizer: { type: 'Lowercase' },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      post_processor: {
        type: 'BertProcessing',
        cls: ['[CLS]', vocab['[CLS]']],
        sep: ['[SEP]', vocab['[SEP]']],
      },
      decoder: null,
      model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
    },
  };
  await mkdir(join(folder, 'onnx'), { recursive: true });
  await writeFile(join(folder, 'onnx/model_quantized.onnx'), network(Object.values(table)));
  for (const [name, content] of Object.entries(files))
    await writeFile(join(folder, name), JSON.stringify(content));
}
