import type { IndexQuery } from '../types.js'

/** Collects the values of a statement as its text is built. */
export class Parameters {
  readonly values: unknown[] = []

  /** Returns the value's placeholder. */
  add(value: unknown): string {
    return `$${this.values.push(value)}`
  }
}

/** What a row of the passages table must satisfy. */
export function conditionOf({ filter, sourceKey }: IndexQuery, parameters: Parameters): string {
  const conditions = filter.map(({ tags, intervals }) => {
    const overlaps = intervals.map(({ key, min, max }) => {
      const bounds = `intervals -> ${parameters.add(key)}::text`
      return `((${bounds} -> 0)::float8 <= ${parameters.add(max)}
        and (${bounds} -> 1)::float8 >= ${parameters.add(min)})`
    })
    return `(${[`tags && ${parameters.add(tags)}::text[]`, ...overlaps].join(' or ')})`
  })
  if (sourceKey !== undefined) conditions.push(`source_key = ${parameters.add(sourceKey)}`)
  return conditions.join(' and ') || 'true'
}
