import { checkQuery, QUERY_CHARACTERS_MAX } from '../search/query.js'
import { UsageError } from '../support/errors.js'
import type { Exchange } from './types.js'

const EARLIER_MAX = 3
const SHORT_WORDS_MAX = 4

const OPENER =
  /^(?:그럼|그러면|그렇다면|그런데|근데|그리고|(?:and|then|also|so|what about|how about|what if)\b)[, ]*/i
const POINTER =
  /(?:^| )(?:그[거건걸게것때중]|이[거건걸게것]|거기|[그이] 경우|그런 경우|그 |해당 )|\b(?:that|those|them|they|it)[?.!]*$|\b(?:does|do|is|are|can) (?:that|those|they)\b/i
/** `병가는요?`, `계약직도?` */
const ELLIPSIS = /[은는도면]요?[?.]*$/
const POLITE_ELLIPSIS = /(?<=[은는도면])요(?=[?.]*$)/

export interface Question {
  readonly text: string
  /** Without an opener such as 그럼. */
  readonly own: string
  /** The earlier questions that it builds on, oldest first. */
  readonly earlier: readonly string[]
  /** Whether it makes no sense without them, so that no verified question can be the same. */
  readonly isDependent: boolean
  /** What search is asked. */
  readonly query: string
}

export function readQuestion(asked: string, history: readonly Exchange[] = []): Question {
  const text = checkQuery(asked)
  if (!Array.isArray(history)) {
    throw new UsageError('OPTION_INVALID', 'The history is not a list.', {
      hint: 'Pass the earlier exchanges as [{ question }], oldest first.',
    })
  }
  const earlier: string[] = []
  let later = text
  for (const exchange of history.slice(-EARLIER_MAX).reverse()) {
    const mayLean = isDependent(later) || (later === text && isShort(later))
    if (!mayLean || typeof exchange?.question !== 'string') break
    later = checkQuery(exchange.question.slice(-QUERY_CHARACTERS_MAX / EARLIER_MAX))
    earlier.unshift(later)
  }
  if (earlier.length === 0 || text === '') {
    return { text, own: text, earlier: [], isDependent: false, query: text }
  }
  const own = text.replace(OPENER, '').replace(POLITE_ELLIPSIS, '')
  const query = [...earlier, own].join(' ').slice(-QUERY_CHARACTERS_MAX)
  return { text, own, earlier, isDependent: isDependent(text), query }
}

function isShort(text: string): boolean {
  return text.split(/\s+/).length <= SHORT_WORDS_MAX
}

function isDependent(text: string): boolean {
  return OPENER.test(text) || POINTER.test(text) || (isShort(text) && ELLIPSIS.test(text))
}
