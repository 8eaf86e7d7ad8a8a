import type { ReadContext } from '../documents/read-context.js'
import { QUERY_CHARACTERS_MAX } from '../search/query.js'
import { correctionOf } from '../search/typed/correct.js'
import { type Question, readQuestion } from './question.js'
import type { Answer, Exchange } from './types.js'

const CORRECTED_EXCHANGES_MAX = 3

/** The question and its history as they were meant, if typed in the wrong keyboard mode. */
export async function correctQuestion(
  context: ReadContext,
  typed: Question,
  history: readonly Exchange[] = [],
): Promise<{ question: Question; shown: Pick<Answer, 'corrected'> }> {
  const corrected = await correctionOf(context, typed.text)
  let isChanged = corrected !== undefined
  const meant: Exchange[] = []
  for (const exchange of history.slice(-CORRECTED_EXCHANGES_MAX)) {
    const earlier = typeof exchange?.question === 'string' ? exchange.question : ''
    const question = await correctionOf(context, earlier.slice(-QUERY_CHARACTERS_MAX))
    isChanged ||= question !== undefined
    meant.push(question === undefined ? exchange : { question })
  }
  return {
    question: isChanged ? readQuestion(corrected ?? typed.text, meant) : typed,
    shown: corrected === undefined ? {} : { corrected },
  }
}
