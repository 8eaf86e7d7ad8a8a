import { randomUUID } from 'node:crypto'
import { sql } from 'kysely'
import { upsert } from '../catalog/rows.js'
import type { GenerationRow } from '../catalog/tables.js'
import { renewEpoch } from '../catalog/tenants.js'
import type { Database } from '../catalog/types.js'
import { batches, keyBy } from '../support/collections.js'
import { vectorToBytes } from '../support/vectors.js'
import type { Workspace } from '../workspace/workspace.js'

const QUESTIONS_PER_COMMIT = 256

/** Belongs in every transaction that changes verified answers, their vectors or the thresholds. */
export async function renewGate(db: Database, tenant: string): Promise<void> {
  await upsert(db, 'gates', ['tenant'], [{ tenant, stamp: randomUUID() }])
  await renewEpoch(db, tenant)
}

/** Undefined for a tenant that has never had a verified answer. */
export async function readGateStamp(db: Database, tenant: string): Promise<string | undefined> {
  const gate = db.selectFrom('gates').select('stamp').where('tenant', '=', tenant)
  return (await gate.executeTakeFirst())?.stamp
}

/** The verified questions that have no usable vector for this generation's embedder. */
export async function readUnembedded(
  db: Database,
  { tenant, embedder, dimensions }: GenerationRow,
): Promise<{ question_key: string; question: string }[]> {
  if (dimensions === 0) return []
  let stored = db
    .selectFrom('question_vectors as stored')
    .select('stored.question_key')
    .where('stored.tenant', '=', tenant)
    .where('embedder', '=', embedder)
    .whereRef('stored.question_key', '=', sql.ref('verified_answers.question_key'))
  if (dimensions) {
    stored = stored.where(sql`length(vector)`, '=', dimensions * Float32Array.BYTES_PER_ELEMENT)
  }
  const rows = await db
    .selectFrom('verified_answers')
    .select(['question_key', 'question'])
    .where('tenant', '=', tenant)
    .where('standing', '!=', 'retired')
    .where(({ not, exists }) => not(exists(stored)))
    .execute()
  return [...keyBy(rows, (row) => row.question_key).values()]
}

/** Loads the model only if a question lacks its vector. */
export async function embedQuestions(
  workspace: Workspace,
  generation: GenerationRow,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { catalog, context } = workspace
  const { tenant, embedder } = generation
  const missing = await catalog.read((db) => readUnembedded(db, generation))
  const model = missing.length > 0 && (await workspace.openGeneration(generation).embedder())
  if (!model) return

  let done = 0
  for (const batch of batches(missing, QUESTIONS_PER_COMMIT)) {
    const texts = batch.map(({ question }) => question)
    const vectors = await model.embed(texts, 'query', signal)
    const rows = batch.map(({ question_key }, at) => ({
      tenant,
      embedder,
      question_key,
      vector: vectorToBytes(vectors[at] as Float32Array),
    }))
    await catalog.write(tenant, async (db) => {
      await upsert(db, 'question_vectors', ['tenant', 'embedder', 'question_key'], rows)
      // A purge may have taken a question while the model worked.
      await dropUnusedVectors(
        db,
        tenant,
        rows.map(({ question_key }) => question_key),
      )
      await renewGate(db, tenant)
    })
    done += batch.length
    const task = 'Embedding verified questions'
    context.onProgress?.({ task, done, total: missing.length, unit: 'questions' })
  }
}

/** Deletes vectors, among these or among all, whose question is retired or gone. */
export async function dropUnusedVectors(
  db: Database,
  tenant: string,
  questionKeys?: readonly string[],
): Promise<void> {
  const user = db
    .selectFrom('verified_answers as used')
    .select('used.id')
    .where('used.tenant', '=', tenant)
    .whereRef('used.question_key', '=', sql.ref('question_vectors.question_key'))
    .where('standing', '!=', 'retired')
  const embedders = db.selectFrom('generations').select('embedder').where('tenant', '=', tenant)
  let unused = db.deleteFrom('question_vectors').where('tenant', '=', tenant)
  if (questionKeys) unused = unused.where('question_key', 'in', questionKeys)
  await unused
    .where((row) => row.or([row.not(row.exists(user)), row('embedder', 'not in', embedders)]))
    .execute()
}
