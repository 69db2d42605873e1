import { readFile } from 'node:fs/promises';
import { Tokenizer } from '@huggingface/tokenizers';

/** Paths to a model's tokenizer.json and tokenizer_config.json. */
export interface TokenizerFiles {
  json: string;
  config: string;
}

// The package's declarations import without file extensions, which `nodenext` can't follow.
const TypedTokenizer = Tokenizer as new (
  json: object,
  config: object,
) => { tokenize(text: string): string[] };

async function readJson(path: string): Promise<object> {
  return JSON.parse(await readFile(path, 'utf8')) as object;
}

/** Counts tokens as the embedding model does, leaving out the special ones. */
export async function loadTokenCounter(files: TokenizerFiles): Promise<(text: string) => number> {
  const tokenizer = new TypedTokenizer(await readJson(files.json), await readJson(files.config));
  return (text) => tokenizer.tokenize(text).length;
}
