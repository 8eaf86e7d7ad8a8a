import type { Database } from '../../catalog/types.js'
import type { ReadContext } from '../../documents/read-context.js'
import type { ServedChunk } from '../../documents/visibility.js'
import { JeongbonError, UsageError } from '../../support/errors.js'
import { readStored, type Stored } from '../evidence.js'
import { saveVerified, type Verified, verifiedIdOf } from '../store.js'
import type { NoClauseTerms } from '../types.js'
import { dropUnusedVectors, renewGate } from '../vectors.js'
import { checkText, invalid } from '../verify.js'
import { findKnown, saveKnown } from './arrivals.js'
import { checkTerms } from './terms.js'

export interface NoClauseAnswer extends Omit<Verified, 'origin'> {
  readonly noClause: NoClauseTerms
  readonly known: readonly ServedChunk[]
}

/** Checks what a person or a file states. It searches, so it cannot run inside a transaction. */
export async function readNoClauseAnswer(
  context: ReadContext,
  stated: Partial<Record<'question' | 'answer' | 'evidence' | 'noClause', unknown>>,
  earlier?: NoClauseTerms,
): Promise<NoClauseAnswer> {
  const { evidence = [] } = stated
  if (!Array.isArray(evidence) || evidence.length > 0) {
    throw invalid('An answer has either evidence, or an author and readers of its own.')
  }
  const question = checkText('question', stated.question)
  const answer = checkText('answer', stated.answer)
  const noClause = checkTerms(context, stated.noClause ?? {}, earlier)
  if (!context.generation) {
    throw new JeongbonError('QA_NOTHING_SYNCED', 'This tenant has no documents yet.', {
      hint: 'Run `jeongbon sync` first.',
    })
  }
  const known = await findKnown(context, question)
  return { question, answer, evidence: [], groundedness: 0, noClause, known }
}

/** As `saveVerified`, for answers of either kind. */
export async function saveAnswers(
  db: Database,
  context: ReadContext,
  answers: readonly (Verified & Partial<Pick<NoClauseAnswer, 'known'>>)[],
): Promise<string[]> {
  const ids = await saveVerified(db, context, answers)
  for (const { known, ...answer } of answers) {
    if (known) await saveKnown(db, context.tenant, verifiedIdOf(answer), known)
  }
  return ids
}

/**
 * No document's purge reaches an answer with no clause, so it has a deletion of its own. Its retired
 * wordings and the logged answers that gave them go with it.
 */
export async function deleteNoClause(db: Database, tenant: string, stored: Stored): Promise<void> {
  if (stored.author === null) {
    throw new UsageError('QA_HAS_CLAUSE', 'Only an answer with no clause can be deleted.', {
      hint: 'Retire this one. Purging its document deletes it.',
    })
  }
  const others = await readStored(db, tenant, ['question_key', [stored.question_key]])
  const retired = others.filter(({ author, standing }) => author !== null && standing === 'retired')
  const ids = [stored, ...retired].map(({ id }) => id)
  await db
    .deleteFrom('answer_log')
    .where('tenant', '=', tenant)
    .where('verified_id', 'in', ids)
    .execute()
  await db
    .deleteFrom('verified_answers')
    .where('tenant', '=', tenant)
    .where('id', 'in', ids)
    .execute()
  await dropUnusedVectors(db, tenant, [stored.question_key])
  await renewGate(db, tenant)
}
