import { asksForAmount } from '../../analysis/meaning/asked.js'
import { valuesIn } from '../../analysis/meaning/values.js'
import type { ReadContext } from '../../documents/read-context.js'
import { joinedText } from '../../search/arrange.js'
import { retrieve } from '../../search/retrieve.js'
import { amendmentOf, mayReplace } from './amendments.js'
import { readChoices } from './choices.js'
import { quotesFor } from './quotes.js'
import { type Reading, turningDaysOf } from './read.js'

const HITS_MAX = 8
const QUERY_LENGTH_MAX = 300

/**
 * A notice that changes a figure repeats the rule's words and seldom the question's, so the search
 * for the question may miss it. This searches for the chosen rule itself, by keyword.
 */
export async function withNotices(context: ReadContext, reading: Reading): Promise<Reading> {
  const { choices, focus, day } = reading
  const [first] = choices
  if (!first || amendmentOf(first, choices, day)) return reading
  const { span, chunk } = first
  const figures = valuesIn(span.text).filter(
    (value) => asksForAmount(value) && value.unit !== 'vague',
  )
  if (figures.length === 0) return reading

  const stated = figures.map(({ start, end }) => span.text.slice(start, end))
  const query = [...stated, chunk.headingPath.at(-1), span.label, span.text]
    .join(' ')
    .slice(0, QUERY_LENGTH_MAX)
  const { candidates } = await retrieve(context, query.toWellFormed(), {
    mode: 'keyword',
    limit: HITS_MAX,
    rerank: false,
  })
  const notices = candidates.filter(
    ({ chunk: other, parts }) =>
      other.sourceKey !== chunk.sourceKey && mayReplace(joinedText(parts), span.text),
  )
  if (notices.length === 0) return reading
  const found = await context.workspace.catalog.read((db) =>
    readChoices(db, context, notices, focus),
  )
  const turningDays = [...reading.turningDays, ...turningDaysOf(found)]
  const amendment = amendmentOf(first, found, day)
  if (!amendment) return { ...reading, turningDays }
  const all = [...choices, { ...amendment, features: {}, probability: 0 }]
  return { ...reading, choices: all, turningDays, quotes: quotesFor(all, focus, day).quotes }
}
