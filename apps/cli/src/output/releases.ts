import { ChangeKind, type Comparison, type Release, type ReleaseChange } from '@shirabe/contracts';
import { count, oneLine, print, styled } from './terminal.ts';

const NOUNS: Record<ChangeKind, string> = {
  wording: 'wording',
  vector_weight: 'fusion weight',
  answer_at: 'threshold',
  instructions: 'instruction',
  example: 'example',
};

export function describeRelease({ number, active, passed, changes, erased, created_at }: Release): string {
  const state = active ? styled('green', 'live    ') : passed ? 'passed  ' : styled('dim', 'rejected');
  const lead = `${styled('bold', String(number).padStart(3))}  ${state}`;
  if (created_at === null) return `${lead.replace('passed', '      ')}  the defaults`;
  const held = ChangeKind.options
    .filter((kind) => changes[kind] > 0)
    .map((kind) => count(changes[kind], NOUNS[kind]));
  return `${lead}  ${created_at}  ${[...held, ...(erased > 0 ? [`${erased} erased`] : [])].join(', ')}`;
}

function rowOf({ name, questions, live, candidate, low, high, passed }: Comparison): string[] {
  const signed = (value: number) => `${value < 0 ? '' : '+'}${value.toFixed(3)}`;
  return [
    name,
    String(questions),
    live.toFixed(3),
    candidate.toFixed(3),
    `${signed(low)} to ${signed(high)}`,
    passed ? 'passed' : 'failed',
  ];
}

export function showEvidence({ evidence }: Release): void {
  if (!evidence) return;
  const { gains, guards, learned_from, held_out, capped, model_calls } = evidence;
  const rows = [['', 'questions', 'live', 'candidate', 'change', ''], ...[...gains, ...guards].map(rowOf)];
  const widthOf = (at: number) => Math.max(...rows.map((row) => row[at]?.length ?? 0));
  print();
  for (const row of rows)
    print(
      row
        .map((cell, at) => cell.padEnd(widthOf(at)))
        .join('  ')
        .trimEnd(),
    );
  const left = capped > 0 ? `, left out ${capped} over their callers' share` : '';
  print(
    `\nIt learned from ${count(learned_from, 'rating')}, held out ${held_out}${left}, and made ${count(model_calls, 'chat call')}.`,
  );
}

export function describeChange({ change, subject }: ReleaseChange): string {
  const whose = subject === null ? '' : ` for ${oneLine(subject, 100)}`;
  switch (change.kind) {
    case 'wording':
      return `"${oneLine(change.question, 200)}" → ${change.collection}/${oneLine(change.document_id, 200)}`;
    case 'vector_weight':
    case 'answer_at':
      return `${change.collection}: ${change.kind} ${change.from} → ${change.to}`;
    case 'instructions':
      return `${change.signature}: instructions${whose}: ${oneLine(change.to, 600)}`;
    case 'example':
      return `${change.signature}: example${whose}: ${oneLine(JSON.stringify(change.example), 600)}`;
  }
}
