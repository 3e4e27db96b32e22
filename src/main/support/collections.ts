/** `Map.groupBy`, which Node 20 lacks. Groups keep the order of their first items. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sumOf<T>(items: Iterable<T>, valueOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

/** Remembers a pure function's last answer, which is all it takes where like items come one after another. */
export function sameAsLast<T>(answer: (key: string) => T): (key: string) => T {
  let last: { key: string; value: T } | undefined;
  return (key) => (last = last?.key === key ? last : { key, value: answer(key) }).value;
}
