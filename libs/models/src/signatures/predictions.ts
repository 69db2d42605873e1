import type { Prediction, SignatureData } from '@shirabe/contracts';
import { keywords } from '@shirabe/language';
import { z } from 'zod';
import type { ChatCall } from '../chat/chat-model.ts';
import { learnedFor, splitContext } from './learned.ts';
import { configuredWording } from './prompt.ts';
import type { Signature } from './signature.ts';

function toData<Input, Output>(signature: Signature<Input, Output>, call: ChatCall): SignatureData {
  const schemaOf = (schema: z.ZodType) => ({
    ...z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }),
  });
  return {
    ...signature,
    ...configuredWording(signature, call.prompts),
    input: schemaOf(signature.input),
    output: schemaOf(signature.output),
  };
}

/** It gives the prompts that the original gave, but lacks any checks that a JSON schema can't state. */
export function signatureFrom(data: SignatureData): Signature<unknown, unknown> {
  return { ...data, input: z.fromJSONSchema(data.input), output: z.fromJSONSchema(data.output) };
}

function wordsOf(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(wordsOf);
  return typeof value === 'string' || typeof value === 'number' ? keywords(String(value)) : [];
}

/** Keeps a run's model calls, for the optimiser to make examples of if the run is rated. */
export class Recorder {
  #unsaved: Prediction[] = [];
  #hasBorrowed = false;

  add<Input, Output>(
    signature: Signature<Input, Output>,
    input: Input,
    output: Output,
    call: ChatCall,
  ): void {
    const data = toData(signature, call);
    const taught = new Set(wordsOf(learnedFor(signature.name, call.learned).map(taughtText)));
    if (taught.size > 0) {
      for (const word of wordsOf([input, data])) taught.delete(word);
      // The words of a learned example have its sources, which an example made from this run would not name.
      this.#hasBorrowed ||= wordsOf(output).some((word) => taught.has(word) && !/^\d\d?$/.test(word));
    }
    if (this.#hasBorrowed) return;
    const [, own] = splitContext(input, signature.context);
    this.#unsaved.push({ signature: data, input: own as Prediction['input'], output });
  }

  take(): Prediction[] {
    return this.#unsaved.splice(0);
  }
}

function taughtText(change: ReturnType<typeof learnedFor>[number]): unknown {
  return change.kind === 'instructions' ? change.to : 'example' in change && change.example;
}
