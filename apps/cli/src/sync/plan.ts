import type { SourceDocument } from '@shirabe/contracts';
import type { Scan, ScannedFile } from './scan.ts';

/** What it takes to make the server's documents those of a scan. */
export interface Plan {
  added: ScannedFile[];
  updated: ScannedFile[];
  /** Already there as they are, or on their way, or known to fail as they are. */
  same: SourceDocument[];
  redated: { id: string; modified_at: string }[];
  deleted: string[];
}

/** What decides a document apart from its file. Groups that are left out stay as they are. */
export interface Reading {
  encoding: string | null;
  groups?: string[];
}

function isSame(file: ScannedFile, held: SourceDocument, { encoding, groups }: Reading): boolean {
  const wanted = new Set(groups?.map((name) => name.normalize('NFC')) ?? held.groups);
  return (
    held.state !== 'unfinished' &&
    held.digest === file.digest &&
    held.encoding === encoding &&
    // The commit that it is pinned to has the same content, so that link is still right.
    (held.url === (file.url ?? null) || (file.isCutOff === true && held.url !== null)) &&
    held.groups.length === wanted.size &&
    held.groups.every((name) => wanted.has(name))
  );
}

function isUnder(id: string, places: ReadonlySet<string>): boolean {
  for (let end = id.length; end > 0; end = id.lastIndexOf('/', end - 1))
    if (places.has(id.slice(0, end))) return true;
  return false;
}

export function planSync({ files, unknown }: Scan, documents: SourceDocument[], reading: Reading): Plan {
  const plan: Plan = { added: [], updated: [], same: [], redated: [], deleted: [] };
  const unmatched = new Map(documents.map((document) => [document.id, document]));
  for (const file of files) {
    const held = unmatched.get(file.id);
    unmatched.delete(file.id);
    if (!held) plan.added.push(file);
    else if (!isSame(file, held, reading)) plan.updated.push(file);
    else {
      plan.same.push(held);
      if (held.modified_at !== file.modifiedAt && !file.isCutOff)
        plan.redated.push({ id: file.id, modified_at: file.modifiedAt });
    }
  }
  plan.deleted = [...unmatched.keys()].filter((id) => !isUnder(id, unknown));
  return plan;
}

const PLACEHOLDER_SHARE = 0.1;

/** Whether the source looks unmounted or wiped: every document would go, with next to nothing in their place. */
export function wouldEmpty({ added, deleted }: Plan, held: number): boolean {
  return held > 0 && deleted.length === held && added.length <= held * PLACEHOLDER_SHARE;
}
