import { parseReaders } from '../../catalog/documents.js'
import { checkDay } from '../../documents/in-force/as-of.js'
import type { ReadContext } from '../../documents/read-context.js'
import { principalOf } from '../../policy/readers.js'
import { unique } from '../../support/collections.js'
import { UsageError } from '../../support/errors.js'
import { DAY_MS } from '../../support/time.js'
import type { Stored } from '../evidence.js'
import type { NoClauseTerms } from '../types.js'

const REVIEW_DAYS = 180
const READERS_MAX = 1_000
const FIELDS = ['author', 'readers', 'reviewOn']

function invalid(message: string): UsageError {
  return new UsageError('QA_INVALID', message, {
    hint: 'An answer with no clause needs an author, and readers: a list, or "everyone" (--author, with --readers or --everyone). Its review date is a day to come.',
  })
}

/** Undefined for an answer that rests on clauses. */
export function termsOf({
  author,
  readers,
  review_on,
}: Pick<Stored, 'author' | 'readers' | 'review_on'>): NoClauseTerms | undefined {
  if (author === null || readers === null || review_on === null) return undefined
  const [names] = parseReaders(readers)
  return { author, readers: names ?? 'everyone', reviewOn: review_on }
}

export function columnsOf(terms: NoClauseTerms | undefined) {
  if (!terms) return { author: null, readers: null, review_on: null }
  const lists = terms.readers === 'everyone' ? [] : [terms.readers]
  return { author: terms.author, readers: JSON.stringify(lists), review_on: terms.reviewOn }
}

/** Checks what a person or a file states. What it leaves out stays as in `earlier`. */
export function checkTerms(
  { today }: ReadContext,
  stated: unknown,
  earlier?: NoClauseTerms,
): NoClauseTerms {
  if (typeof stated !== 'object' || stated === null || Array.isArray(stated)) {
    throw invalid('The author, readers and review date are not given as an object.')
  }
  const unknown = Object.keys(stated).find((name) => !FIELDS.includes(name))
  if (unknown) throw invalid(`An answer with no clause has no field "${unknown.slice(0, 40)}".`)
  const given: Partial<Record<keyof NoClauseTerms, unknown>> = stated

  const author = principalOf(given.author ?? earlier?.author)
  if (!author) throw invalid('The author is missing, or is not one line of text.')
  const readers = checkReaders(given.readers === undefined ? earlier?.readers : given.readers)
  const kept = earlier && earlier.reviewOn > today ? earlier.reviewOn : undefined
  const usual = new Date(Date.parse(today) + REVIEW_DAYS * DAY_MS).toISOString().slice(0, 10)
  const reviewOn = checkDay(given.reviewOn ?? kept ?? usual)
  if (reviewOn <= today) throw invalid(`The review date ${reviewOn} is not after today.`)
  return { author, readers, reviewOn }
}

/** No document lends it readers, so leaving them out must not mean everyone. */
function checkReaders(stated: unknown): NoClauseTerms['readers'] {
  if (stated === 'everyone') return stated
  if (!Array.isArray(stated) || stated.length === 0 || stated.length > READERS_MAX) {
    if (stated === undefined) throw invalid('It is not said who may get the answer.')
    throw invalid(`The readers are neither "everyone" nor a list of 1 to ${READERS_MAX} names.`)
  }
  const names = Array.from(stated, principalOf).filter((name) => name !== undefined)
  if (names.length < stated.length) throw invalid('A reader is not one line of text.')
  return unique(names).sort()
}
