import type { Database } from '../catalog/types.js'
import type { ReadContext } from '../documents/read-context.js'
import { placeOf, readAnswers, stateOf } from './evidence.js'

/** The live answers as JSON Lines that `importVerified` reads, oldest first. */
export async function exportVerified(db: Database, context: ReadContext): Promise<string> {
  const { answers, present } = await readAnswers(db, context)
  const live = answers.filter((answer) => stateOf(present, answer) === 'live').reverse()
  const lines = live.map(({ question, answer, groundedness, evidence }) => {
    const [first, ...also] = evidence.map((row) => {
      const { document, connector } = placeOf(present, row)?.document ?? {}
      return { document, connector, quote: row.quote, article_hash: row.article_hash }
    })
    const row = { q: question, a: answer, ...first, ...(also.length > 0 && { also }), groundedness }
    return `${JSON.stringify(row)}\n`
  })
  return lines.join('')
}
