import { UsageError } from './errors.js'

const PREFIX_LENGTH_MIN = 4

/** The row that a person means by the start of its id, if there is one. */
export function findByPrefix<Row extends { readonly id: string }>(
  rows: readonly Row[],
  prefix: string,
  kind: 'revision' | 'generation',
  hint: string,
): Row | undefined {
  const start = String(prefix).trim().toLowerCase()
  const [found, another] = rows.filter(({ id }) => id.startsWith(start))
  if (start.length >= PREFIX_LENGTH_MIN && !another) return found
  const code = kind === 'revision' ? 'REVISION_AMBIGUOUS' : 'GENERATION_AMBIGUOUS'
  throw new UsageError(code, `"${prefix}" is too short to name a ${kind}.`, { hint })
}
