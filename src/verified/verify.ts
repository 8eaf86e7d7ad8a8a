import { normaliseQuestion } from '../analysis/normalise.js'
import { judgeSupport, type Support } from '../analysis/support.js'
import type { Database } from '../catalog/types.js'
import { canonicalText } from '../identity/canonical-text.js'
import { keyBy } from '../support/collections.js'
import { JeongbonError, UsageError } from '../support/errors.js'
import type { Located, Locator, Reference } from './locate.js'
import type { NoClauseTerms } from './types.js'

const EVIDENCE_MAX = 8
const CHARACTERS_MAX = { question: 1_000, answer: 10_000, quote: 20_000, document: 4_000 }

/** A question and an answer, with the articles that they rest on. */
export interface CitedAnswer {
  readonly question: string
  readonly answer: string
  readonly evidence: readonly Located[]
  /** Where there is no evidence. */
  readonly noClause?: NoClauseTerms
}

export function invalid(message: string): UsageError {
  return new UsageError('QA_INVALID', message, {
    hint: 'Give a question, an answer, and a document with a quote from it, a chunk id, or an author and readers.',
  })
}

export function checkText(name: keyof typeof CHARACTERS_MAX, value: unknown): string {
  const written = typeof value === 'number' ? String(value) : value
  if (typeof written !== 'string') throw invalid(`The ${name} is missing, or is not text.`)
  const limit = CHARACTERS_MAX[name]
  const text = written.length > 3 * limit ? written : canonicalText(written).trim()
  if (text.length > limit) throw invalid(`The ${name} is over ${limit} characters.`)
  if (normaliseQuestion(text) === '') throw invalid(`The ${name} is empty.`)
  return text
}

function checkReference(reference: Partial<Record<keyof Reference, unknown>> | null): Reference {
  const word = (value: unknown) =>
    (typeof value === 'string' && canonicalText(value).trim()) || undefined
  const { document, quote, connector, chunkId, articleHash } = reference ?? {}
  const ids = { connector: word(connector), chunkId: word(chunkId), articleHash: word(articleHash) }
  if (ids.chunkId && !(document && quote)) return ids
  return { ...ids, document: checkText('document', document), quote: checkText('quote', quote) }
}

export function evidenceTexts({ evidence }: CitedAnswer): string[] {
  return evidence.map(({ document, article, text }) =>
    [document.title, ...(text.startsWith(article.heading) ? [] : [article.heading]), text].join(
      '\n',
    ),
  )
}

export function supportOf(proposed: CitedAnswer): Support {
  return judgeSupport(proposed.answer, evidenceTexts(proposed), proposed.question)
}

/** The answer's groundedness, or an error with the reason why it has none. */
export function requireSupport({ supported, groundedness, reason = '' }: Support): number {
  if (supported) return groundedness
  throw new JeongbonError('ANSWER_UNSUPPORTED', reason, {
    hint: 'Correct the answer, or cite the clause that says so.',
  })
}

/** Checks what a person or a file states, and finds its evidence. */
export async function readCitedAnswer(
  db: Database,
  locator: Locator,
  stated: { readonly question: unknown; readonly answer: unknown; readonly evidence: unknown },
): Promise<CitedAnswer> {
  const question = checkText('question', stated.question)
  const answer = checkText('answer', stated.answer)
  const references = Array.isArray(stated.evidence) ? stated.evidence : []
  if (references.length === 0 || references.length > EVIDENCE_MAX) {
    throw invalid(`An answer rests on 1 to ${EVIDENCE_MAX} pieces of evidence.`)
  }
  const located: Located[] = []
  for (const reference of references) {
    const places = await locator.locate(db, checkReference(reference))
    // Words that stand in several articles mean those that bear the answer out best.
    const scores = places.map((evidence) =>
      places.length > 1 ? supportOf({ question, answer, evidence }).groundedness : 1,
    )
    const best = Math.max(...scores)
    located.push(...places.filter((_, at) => scores[at] === best).flat())
  }
  const evidence = distinct(located)
  if (evidence.length <= EVIDENCE_MAX) return { question, answer, evidence }
  throw new JeongbonError('EVIDENCE_AMBIGUOUS', `The quote is in over ${EVIDENCE_MAX} clauses.`, {
    hint: 'Quote words that only the governing clause has.',
  })
}

export function distinct(located: readonly Located[]): Located[] {
  const byArticle = keyBy(located.toReversed(), ({ lineage, article }) => lineage + article.hash)
  return located.filter((one) => byArticle.get(one.lineage + one.article.hash) === one)
}
