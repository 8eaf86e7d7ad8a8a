import type { Analyser } from '../analysis/types.js'
import { fold } from '../analysis/words.js'
import { unique } from '../support/collections.js'
import { byScore, scaled } from './arrange.js'
import type { ServedChunk } from './served.js'
import type { Candidate } from './types.js'

const ARTICLE_FACTOR = 2
const DEFINITION_FACTOR = 1.5

const ARTICLE = /제\d{1,4}조(?:의\d{1,3})?|\barticle \d{1,4}(?:[-.]\d{1,3})?/g
const DEFINITION =
  /["“'‘「]([^"“”'‘’「」\n]{2,40})["”'’」] ?(?:이?란|이?라 ?함은|(?:shall )?means?\b)/g

/**
 * Raises the articles that the query names, and the definitions of its words. Both legs drown them
 * in the passages that cite that article, or use that word.
 */
export function preferNamed(
  candidates: readonly Candidate[],
  query: string,
  analyser: Analyser,
  rankMax: number,
): Candidate[] {
  const pool = candidates.filter(({ explanation }) => explanation.fused.rank <= rankMax)
  const named = namedArticles(pool, fold(query))
  const asked = new Set(analyser.terms(query))
  const isAsked = ([, word = '']: RegExpMatchArray): boolean => {
    const terms = analyser.terms(word)
    return terms.length > 0 && terms.every((term) => asked.has(term))
  }
  const raised = candidates
    .map((candidate) => {
      if (!pool.includes(candidate)) return candidate
      let one = candidate
      if (named.has(candidate)) one = scaled(one, 'articleFactor', ARTICLE_FACTOR)
      if ([...candidate.chunk.text.matchAll(DEFINITION)].some(isAsked))
        one = scaled(one, 'definitionFactor', DEFINITION_FACTOR)
      return one
    })
    .sort(byScore)
  const best = raised[0]?.score ?? 0
  return best > 1 ? raised.map((one) => ({ ...one, score: one.score / best })) : raised
}

/** Many documents have a 제7조. A title straight before the number tells whose is meant. */
function namedArticles(candidates: readonly Candidate[], query: string): Set<Candidate> {
  const letters = lettersOf(query)
  return new Set(
    unique(query.match(ARTICLE) ?? []).flatMap((article) => {
      const numbered = candidates.filter(({ chunk }) => articleOf(chunk) === article)
      const titled = numbered.filter(({ chunk }) => {
        const [title = ''] = fold(chunk.title).split(ARTICLE)
        return letters.includes(lettersOf(title + article))
      })
      return titled.length > 0 ? titled : numbered
    }),
  )
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '')
}

/** A document that is one article has its number in the title. */
function articleOf({ clause, title }: ServedChunk): string {
  return clause ? fold(clause) : (fold(title).match(ARTICLE)?.[0] ?? '')
}
