import { fitsDepth, limits, type Prediction } from '@shirabe/contracts';
import { fold, keywords, readMarkers, sentences, withMarkers } from '@shirabe/language';
import { signatureFrom } from '@shirabe/models';
import { mapValues, maxBy, pick } from 'es-toolkit';
import { choicesIn, isRecord } from './agreement.ts';

/** The share of a sentence's keywords that a passage must hold to be cited for it. */
const HELD_AT = 0.8;

export interface Corrected {
  /** It may lack fields. */
  expected: unknown;
  /** Whether it is a whole output that may be shown as a model one. */
  exemplary: boolean;
}

/** The numbered passages that a call was shown. */
export function passagesOf({ passages }: Prediction['input']): { number: number; line: string }[] {
  return (Array.isArray(passages) ? passages : []).flatMap((line: unknown) => {
    const number = typeof line === 'string' && /^\[(\d+)\] /.exec(line)?.[1];
    return number ? [{ number: Number(number), line }] : [];
  });
}

/** Undefined unless the passages hold every sentence: an example must not teach the model to go beyond them. */
function cited(text: string, input: Prediction['input']): string | undefined {
  const passages = passagesOf(input).map(({ number, line }) => ({ number, terms: new Set(keywords(line)) }));
  if (passages.length === 0) return text;
  const plain = readMarkers(text).text;
  const marked: string[] = [];
  for (const { start, end } of sentences(plain)) {
    const sentence = plain.slice(start, end);
    const terms = keywords(sentence);
    const held = (passage: { terms: Set<string> }) => terms.filter((term) => passage.terms.has(term)).length;
    const best = maxBy(passages, held);
    if (!best || held(best) < HELD_AT * terms.length) return undefined;
    marked.push(withMarkers(sentence, [best.number]));
  }
  return marked.join(' ');
}

function parsed(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return fitsDepth(value, limits.bodyDepth) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A correction is some of the fields as JSON, one of a field's choices, or the value of the only field. */
function fieldsIn(correction: string, properties: Record<string, unknown>): Record<string, unknown> {
  const value = parsed(correction);
  const names = Object.keys(properties);
  if (isRecord(value)) return pick(value, names);
  const said = fold(correction)
    .toLowerCase()
    .replace(/[.。]$/, '');
  for (const [name, schema] of Object.entries(properties)) {
    const choice = choicesIn(schema).find((one) => fold(String(one)).toLowerCase() === said);
    if (choice !== undefined)
      return { [name]: isRecord(schema) && schema.type === 'array' ? [choice] : choice };
  }
  const [only = ''] = names;
  const schema = properties[only];
  if (names.length !== 1 || !isRecord(schema) || choicesIn(schema).length > 0) return {};
  return { [only]: schema.type === 'string' ? correction : (value ?? correction) };
}

/** What a caller's correction says that a run's last call should have given, if it can be read so. */
export function corrected({ signature, input }: Prediction, correction: string): Corrected | undefined {
  const { properties } = signature.output;
  if (!isRecord(properties)) {
    const text = cited(correction, input);
    return { expected: text ?? correction, exemplary: text !== undefined };
  }
  const fields = fieldsIn(correction, properties);
  if (Object.keys(fields).length === 0) return undefined;
  const marked = mapValues(fields, (value, name) =>
    typeof value === 'string' && choicesIn(properties[name]).length === 0 ? cited(value, input) : value,
  );
  const isHeld = Object.values(marked).every((value) => value !== undefined);
  return {
    expected: isHeld ? marked : fields,
    exemplary: isHeld && signatureFrom(signature).output.safeParse(marked).success,
  };
}
