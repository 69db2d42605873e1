export interface Packable {
  /** From 1 to the capacity. */
  size: number;
  /** How bad a place its end is for a group to end, as a share of the capacity that is worth giving up to avoid it. */
  breakCost: number;
}

/** Groups neighbours into as few groups as fit `capacity`, of about equal size, ending at good places. */
export function pack<Item extends Packable>(items: readonly Item[], capacity: number): Item[][] {
  const totals = [0];
  for (const { size } of items) totals.push((totals.at(-1) ?? 0) + size);
  const sizeOf = (from: number, to: number): number => (totals[to] ?? Infinity) - (totals[from] ?? 0);

  // For each item, the fewest groups that hold it and all after it.
  const fewest = new Uint32Array(items.length + 1);
  const needed = (from: number): number => fewest[from] ?? 0;
  for (let from = items.length - 1, to = items.length; from >= 0; from--) {
    while (sizeOf(from, to) > capacity) to--;
    fewest[from] = needed(to) + 1;
  }

  const groups: Item[][] = [];
  for (let from = 0; from < items.length;) {
    const even = sizeOf(from, items.length) / needed(from);
    let best = { to: from + 1, cost: Infinity };
    for (let to = from + 1; sizeOf(from, to) <= capacity; to++) {
      const cost = Math.abs(sizeOf(from, to) - even) / capacity + (items[to - 1]?.breakCost ?? 0);
      if (needed(to) < needed(from) && cost < best.cost) best = { to, cost };
    }
    groups.push(items.slice(from, best.to));
    from = best.to;
  }
  return groups;
}
