import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { toProblem } from '@shirabe/contracts';
import { estimateTokens, readDocument, splitPassages } from '@shirabe/documents';
import { z } from 'zod';
import { readLines } from './sets.ts';

const Expected = z.object({
  file: z.string(),
  contains: z.array(z.string()),
  absent: z.array(z.string()).default([]),
  /** The cause that the error must name. */
  refuse: z.string().optional(),
  /** Of a file that declares none. */
  encoding: z.string().optional(),
});
type Expected = z.infer<typeof Expected>;

function comparable(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s|*_\\`]/g, '');
}

/** A cause is a few alternative wordings, such as "image only: no text layer, needs OCR". */
function names(message: string, cause: string): boolean {
  return cause.split(/[:,]/).some((part) => comparable(message).includes(comparable(part)));
}

/** What is wrong with how a file is read. Phrases are looked for in its passages, as only those can be found. */
async function faultsIn(bytes: Uint8Array, expected: Expected, encoding?: string): Promise<string[]> {
  let text: string;
  try {
    // A refusal may repeat the file's name, which must not pass for its cause.
    const document = await readDocument(bytes, { fileName: `file${extname(expected.file)}`, encoding });
    const passages = splitPassages(document, { title: '', maxTokens: 256, countTokens: estimateTokens });
    const own = passages.map(({ location }) => document.text.slice(location.start, location.end));
    text = comparable([document.title, ...own].join('\n'));
  } catch (error) {
    const { detail } = toProblem(error);
    const cause = expected.refuse ?? (expected.encoding && !encoding ? 'encoding' : undefined);
    return cause && names(detail, cause) ? [] : [`refused: ${detail}`];
  }
  return [
    ...(expected.refuse ? [`not refused as ${expected.refuse}`] : []),
    ...expected.contains
      .filter((phrase) => !text.includes(comparable(phrase)))
      .map((phrase) => `lacks "${phrase}"`),
    ...expected.absent
      .filter((phrase) => text.includes(comparable(phrase)))
      .map((phrase) => `holds "${phrase}"`),
  ];
}

const folder = process.argv[2];
if (!folder) {
  console.error(
    'Usage: node bench/src/files.ts FOLDER, where FOLDER holds expected.jsonl and the files that it names',
  );
  process.exit(2);
}

const files = await readLines(join(folder, 'expected.jsonl'), Expected);
let passed = 0;
for (const expected of files) {
  const bytes = await readFile(join(folder, expected.file));
  const faults = await faultsIn(bytes, expected, expected.encoding);
  if (expected.encoding) faults.push(...(await faultsIn(bytes, expected)));
  console.log([`${faults.length > 0 ? 'FAIL' : 'ok  '} ${expected.file}`, ...faults].join('\n       '));
  if (faults.length === 0) passed++;
}
console.log(`${passed} of ${files.length} files are read as expected.`);
process.exitCode = passed === files.length ? 0 : 1;
