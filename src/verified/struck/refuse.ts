import type { Database } from '../../catalog/types.js'
import type { ReadContext } from '../../documents/read-context.js'
import { JeongbonError } from '../../support/errors.js'
import { readAnswers, type Stored, stateOf } from '../evidence.js'
import { questionKeyOf } from '../question-key.js'
import type { Texts } from '../texts.js'
import type { CitedAnswer } from '../verify.js'
import { struckIn } from './struck.js'

/** The answers to this question that await review. */
export async function readSwitchedOff(
  db: Database,
  context: ReadContext,
  question: string,
): Promise<Stored[]> {
  const key = questionKeyOf(question)
  const { answers, present } = await readAnswers(db, context, ['question_key', [key]])
  return answers.filter((answer) => stateOf(present, answer) === 'switched_off')
}

/** Refuses an answer that still states what was struck from the clauses of `earlier` answers. */
export async function refuseStruck(
  db: Database,
  texts: Texts,
  proposed: CitedAnswer,
  earlier: readonly Stored[],
): Promise<void> {
  const after = proposed.evidence.map(({ text }) => text).join('\n\n')
  for (const { evidence } of earlier) {
    const rows = evidence.filter((row) =>
      proposed.evidence.some((one) => one.lineage === row.lineage),
    )
    const hashes = proposed.evidence.map(({ article }) => article.hash)
    if (rows.every((row) => hashes.includes(row.article_hash))) continue

    const wordings: string[] = []
    for (const { revision_id, start_offset, end_offset, quote } of rows) {
      // Once retention has removed the revision, the quote is all that is left of it.
      const text = await texts.ofRevision(db, revision_id)
      wordings.push(text?.slice(start_offset, end_offset) ?? quote)
    }
    const quote = rows.map((row) => row.quote).join('\n')
    const struck = struckIn(proposed, { before: wordings.join('\n\n'), after, quote })
    if (struck.length === 0) continue
    const list = struck.map((text) => `"${text}"`).join(', ')
    throw new JeongbonError(
      'ANSWER_UNSUPPORTED',
      `The amendment struck ${list}, which the answer still states or says yes to.`,
      { hint: 'Edit the answer or its question to say what the clause says now, or retire it.' },
    )
  }
}
