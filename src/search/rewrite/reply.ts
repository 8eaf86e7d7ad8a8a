import { withoutCitations } from '../../analysis/citation-marks.js'
import { normaliseQuestion } from '../../analysis/normalise.js'
import { canonicalText } from '../../identity/canonical-text.js'
import { keyBy } from '../../support/collections.js'
import { JeongbonError } from '../../support/errors.js'

export const REPLY_CHARACTERS_MAX = 1_500
const QUERIES_MAX = 3
/** A model that writes more lines than this is thinking aloud, or answering. */
const LINES_MAX = 6
const LINE_CHARACTERS_MAX = 300

const MARKER =
  /^(?:[-*•·>]+ |\(?\d{1,2}[.)](?!\d) ?|[①-⑨] ?)?(?:(?:(?:rewritten |search )?query|검색어|쿼리|질의|질문) ?\d? ?[:：] ?)?/i
const QUOTED = /^["'“‘](.*)["'”’],?$/
/** A heading, a line that introduces or closes the list, a refusal, or something other than text. */
const REMARK =
  /[:：]$|^(?:#|```|[{[<])|^(?:sure|certainly|of course|okay|ok|note)[,.!:]|^(?:here (?:is|are)|here's|let me|let's|i hope|hope this|i (?:am|cannot|can't|need to|will|should)|i'm|sorry|as an ai|the user|no_answer)\b|^(?:네|예|물론입니다|알겠습니다)[,.!]|^(?:다음은|아래는|죄송|사용자[는가] .*(?:묻|질문))|도움이 되|(?:드리겠습니다|말씀해 ?주세요)[.!]?$/i

export function unusableReply(why: string): JeongbonError {
  return new JeongbonError('REWRITE_UNUSABLE', `The model's rewrite ${why}.`, {
    hint: 'If this happens often, use a model that follows instructions better, or set search.rewrite to none.',
  })
}

/**
 * The queries in a model's reply, without numbering and remarks. Empty if it only repeats the
 * question. Throws if it is no list of queries.
 */
export function queriesIn(reply: string, question: string): string[] {
  const lines = canonicalText(reply)
    .split('\n')
    .filter((line) => !line.trim().startsWith('```'))
    .map(withoutMarkup)
    .filter((line) => /\p{L}/u.test(line))
  const queries = lines.filter((line) => !REMARK.test(line))
  if (queries.length > LINES_MAX || queries.some(({ length }) => length > LINE_CHARACTERS_MAX)) {
    throw unusableReply('is too long to be a few queries')
  }
  if (queries.length === 0) throw unusableReply('holds no query')
  const distinct = keyBy(queries, normaliseQuestion)
  distinct.delete(normaliseQuestion(question))
  return [...distinct.values()].slice(0, QUERIES_MAX)
}

function withoutMarkup(line: string): string {
  const plain = line.replace(/\*\*|`/g, '').replace(/[\s\p{Cc}]+/gu, ' ')
  return withoutCitations(plain).trim().replace(MARKER, '').replace(QUOTED, '$1').trim()
}
