export function* batches<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size)
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

export function keyBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T> {
  const keyed = new Map<K, T>()
  for (const item of items) keyed.set(keyOf(item), item)
  return keyed
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)]
}

/** Like `push(...more)`, which overflows the stack on long arrays. */
export function append<T>(items: T[], more: Iterable<T>): void {
  for (const item of more) items.push(item)
}

/** The list that is kept under a key, which starts empty. */
export function listUnder<K, V>(lists: Map<K, V[]>, key: K): V[] {
  let list = lists.get(key)
  if (!list) {
    list = []
    lists.set(key, list)
  }
  return list
}

/** The first rows, up to a total size; a single row may exceed it. */
export function upToSize<T>(rows: readonly T[], sizeOf: (row: T) => number, sizeMax: number): T[] {
  let total = 0
  const end = rows.findIndex((row, at) => {
    total += sizeOf(row)
    return at > 0 && total > sizeMax
  })
  return rows.slice(0, end < 0 ? undefined : end)
}
