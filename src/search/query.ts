import { canonicalText } from '../identity/canonical-text.js'
import { UsageError } from '../support/errors.js'

export const QUERY_CHARACTERS_MAX = 4_000

/** The canonical form of what a person typed. It is only ever text: no character is an operator. */
export function checkQuery(query: unknown): string {
  if (typeof query !== 'string') {
    throw new UsageError('QUERY_INVALID', 'The query is not text.', { hint: 'Pass a string.' })
  }
  // A syllable typed on macOS may arrive as three characters.
  const text = query.length <= 3 * QUERY_CHARACTERS_MAX ? canonicalText(query).trim() : query
  if (text.length <= QUERY_CHARACTERS_MAX) return text
  throw new UsageError(
    'QUERY_TOO_LONG',
    `The query is longer than ${QUERY_CHARACTERS_MAX} characters.`,
    {
      hint: 'Ask one thing at a time.',
    },
  )
}

export function checkCount(name: string, value: unknown, max: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= max)
    return value
  throw new UsageError('OPTION_INVALID', `${name} must be a whole number from 1 to ${max}.`, {
    hint: 'Correct it, or leave it out.',
  })
}
