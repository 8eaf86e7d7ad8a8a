import { readGenerations } from '../catalog/generations.js'
import type { GenerationRow } from '../catalog/tables.js'
import type { Database } from '../catalog/types.js'
import { unique } from '../support/collections.js'
import type { ErrorCode } from '../support/errors.js'
import { setStatus } from '../verified/store.js'
import {
  dropUnusedVectors,
  embedQuestions,
  readUnembedded,
  renewGate,
} from '../verified/vectors.js'
import { cacheOf, embeddedCacheOf } from '../workspace/open-cache.js'
import type { Workspace } from '../workspace/workspace.js'
import { oldestKept, REMOVED_PER_COMMIT, removeExpired } from './log/retention.js'
import { flushLog } from './log/writer.js'

/**
 * Erases the verified answers, logged answers and feedback that rest on these documents, under any
 * name that they have had. It belongs in purge's transaction, before the documents' rows go.
 */
export async function purgeAnswers(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<void> {
  const { lineages, verifiedIds, answerIds } = await readTraces(db, tenant, sourceKeys)
  await db
    .deleteFrom('answer_log')
    .where('tenant', '=', tenant)
    .where('id', 'in', answerIds)
    .execute()
  await db
    .deleteFrom('bake_attempts')
    .where('tenant', '=', tenant)
    .where('lineage', 'in', lineages)
    .execute()
  await db
    .deleteFrom('known_sections')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', sourceKeys)
    .execute()
  if (verifiedIds.length === 0) return
  await db
    .deleteFrom('verified_answers')
    .where('tenant', '=', tenant)
    .where('id', 'in', verifiedIds)
    .execute()
  await dropUnusedVectors(db, tenant)
  await renewGate(db, tenant)
}

/** The catalog's answers that rest on these documents. `clearAnswerCache` vouches for the cache. */
export async function countAnswerTraces(
  workspace: Workspace,
  tenant: string,
  sourceKeys: readonly string[],
): Promise<number> {
  await flushLog(workspace)
  const traces = await workspace.catalog.read((db) => readTraces(db, tenant, sourceKeys))
  return traces.verifiedIds.length + traces.answerIds.length
}

/** Erases the tenant's cached answers, also those from before a cache server was configured. */
export async function clearAnswerCache(workspace: Workspace, tenant: string): Promise<void> {
  for (const cache of unique([await embeddedCacheOf(workspace), await cacheOf(workspace)])) {
    await cache.clear(tenant)
  }
}

/** What is wrong, or with `repair`, what was. */
export async function checkAnswers(
  workspace: Workspace,
  tenant: string,
  { repair = false }: { readonly repair?: boolean | undefined } = {},
): Promise<{ code: ErrorCode; message: string; count: number }[]> {
  const { catalog } = workspace
  let unembedded = 0
  for (const generation of await catalog.read((db) => readGenerations(db, tenant))) {
    unembedded += (await catalog.read((db) => readUnembedded(db, generation))).length
    if (repair) await embedQuestions(workspace, generation, undefined)
  }
  const baseless = await catalog.read((db) => readBaseless(db, tenant))
  if (repair && baseless.length > 0) {
    await catalog.write(tenant, (db) => setStatus(db, tenant, baseless, 'retired'))
  }
  const problems = [
    {
      code: 'QUESTION_VECTOR_MISSING',
      message: `${unembedded} verified questions lack a vector, so only their exact wording is instant.`,
      count: unembedded,
    },
    {
      code: 'EVIDENCE_MISSING',
      message: `${baseless.length} verified answers have lost their evidence, and are never given.`,
      count: baseless.length,
    },
  ] as const
  return problems.filter(({ count }) => count > 0)
}

/** Removes logged answers past their retention, expired cache entries and unused vectors. */
export async function collectAnswers(workspace: Workspace, tenant: string): Promise<void> {
  const { catalog } = workspace
  await flushLog(workspace)
  for (let removed = REMOVED_PER_COMMIT; removed === REMOVED_PER_COMMIT; ) {
    removed = await catalog.write(tenant, (db) => removeExpired(db, tenant, oldestKept(workspace)))
  }
  await catalog.write(tenant, (db) => dropUnusedVectors(db, tenant))
  await (await embeddedCacheOf(workspace)).collect()
}

/** Embeds the verified questions for a stored generation, so that its gate works once it serves. */
export function prepareAnswers(
  workspace: Workspace,
  generation: GenerationRow,
  signal?: AbortSignal,
): Promise<void> {
  return embedQuestions(workspace, generation, signal)
}

async function readTraces(db: Database, tenant: string, sourceKeys: readonly string[]) {
  const documents = await db
    .selectFrom('documents')
    .select('lineage')
    .where('tenant', '=', tenant)
    .where('source_key', 'in', sourceKeys)
    .execute()
  const lineages = unique([...sourceKeys, ...documents.map(({ lineage }) => lineage)])
  const evidence = await db
    .selectFrom('evidence')
    .select('verified_id')
    .where('tenant', '=', tenant)
    .where((row) => row.or([row('lineage', 'in', lineages), row('source_key', 'in', sourceKeys)]))
    .execute()
  const cited = await db
    .selectFrom('answer_citations')
    .select('answer_id')
    .where('tenant', '=', tenant)
    .where((row) => row.or([row('lineage', 'in', lineages), row('source_key', 'in', sourceKeys)]))
    .execute()
  const seen = await db
    .selectFrom('answer_context')
    .select('answer_id')
    .where('tenant', '=', tenant)
    .where('lineage', 'in', lineages)
    .execute()
  return {
    lineages,
    verifiedIds: unique(evidence.map((row) => row.verified_id)),
    answerIds: unique([...cited, ...seen].map((row) => row.answer_id)),
  }
}

async function readBaseless(db: Database, tenant: string): Promise<string[]> {
  const rows = await db
    .selectFrom('verified_answers')
    .select('id')
    .where('tenant', '=', tenant)
    .where('standing', '!=', 'retired')
    .where('author', 'is', null)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('evidence')
            .select('ordinal')
            .where('evidence.tenant', '=', tenant)
            .whereRef('verified_id', '=', 'verified_answers.id'),
        ),
      ),
    )
    .execute()
  return rows.map(({ id }) => id)
}
