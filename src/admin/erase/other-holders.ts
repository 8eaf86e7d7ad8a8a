import { containment, type Shingles, shinglesOf } from '../../analysis/similarity.js'
import { readDocuments } from '../../catalog/documents.js'
import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { documentPages } from '../../documents/pages.js'
import { batches } from '../../support/collections.js'
import type { Workspace } from '../../workspace/workspace.js'

/** A document holds the text if this much of either is in the other. */
const SHARED_MIN = 0.5
/** Fewer shingles than this, about one sentence, say nothing of where a text came from. */
const SHINGLES_MIN = 20
/** A paragraph that more documents have is boilerplate. */
const PARAGRAPH_HOLDERS_MAX = 3
const REVISIONS_IN_MEMORY = 100

/** A document that a purge leaves alone, although it has some of the erased text. */
export interface OtherHolder {
  readonly connector: string
  readonly document: string
  /** Where the text is: in what it serves today, only in its history, or in a deleted document. */
  readonly where: 'served' | 'history' | 'deleted'
}

export interface ErasedText {
  readonly revisions: readonly Shingles[]
  readonly shingles: ReadonlySet<number>
  readonly paragraphs: ReadonlySet<string>
}

export async function readErasedText(
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
): Promise<ErasedText> {
  const erased = {
    revisions: [] as Shingles[],
    shingles: new Set<number>(),
    paragraphs: new Set<string>(),
  }
  const sourceKeys = documents.map((row) => row.source_key)
  for await (const { text } of revisionsOf(db, tenant, sourceKeys)) {
    const shingles = shinglesOf(text)
    erased.revisions.push(shingles)
    for (const shingle of shingles) erased.shingles.add(shingle)
    for (const paragraph of text.split('\n\n')) {
      if (shinglesOf(paragraph).length >= SHINGLES_MIN) erased.paragraphs.add(paragraph)
    }
  }
  return erased
}

/** Reads every revision of the tenant: copies, excerpts and quoted paragraphs all count. */
export async function findOtherHolders(
  workspace: Workspace,
  tenant: string,
  erased: ErasedText,
  signal: AbortSignal | undefined,
): Promise<OtherHolder[]> {
  if (erased.revisions.length === 0) return []
  const { catalog } = workspace
  /** The source key of each revision that holds the text. */
  const holding = new Map<string, string>()
  const quoting = new Map<string, Map<string, string>>()
  for await (const sourceKeys of documentPages(workspace, tenant, signal)) {
    await catalog.read(async (db) => {
      for await (const { id, source_key, text } of revisionsOf(db, tenant, sourceKeys)) {
        if (isCopy(shinglesOf(text), erased)) holding.set(id, source_key)
        for (const paragraph of text.split('\n\n').filter((one) => erased.paragraphs.has(one))) {
          quoting.set(paragraph, (quoting.get(paragraph) ?? new Map()).set(id, source_key))
        }
      }
    })
  }
  for (const revisions of quoting.values()) {
    if (new Set(revisions.values()).size > PARAGRAPH_HOLDERS_MAX) continue
    for (const [id, sourceKey] of revisions) holding.set(id, sourceKey)
  }

  const documents = await catalog.read((db) =>
    readDocuments(db, tenant, [...new Set(holding.values())]),
  )
  return documents
    .map(({ connector, document_id, listed, active_revision }): OtherHolder => {
      const where = holding.has(active_revision ?? '') ? 'served' : listed ? 'history' : 'deleted'
      return { connector, document: document_id, where }
    })
    .sort((left, right) => (left.document < right.document ? -1 : 1))
}

function isCopy(own: Shingles, erased: ErasedText): boolean {
  const shared = own.filter((shingle) => erased.shingles.has(shingle))
  if (shared.length >= Math.max(SHINGLES_MIN, SHARED_MIN * own.length)) return true
  return erased.revisions.some((revision) => {
    const needed = revision.length < SHINGLES_MIN ? 1 : SHARED_MIN
    return shared.length >= needed * revision.length && containment(revision, shared) >= needed
  })
}

async function* revisionsOf(
  db: Database,
  tenant: string,
  sourceKeys: readonly string[],
): AsyncIterable<{ id: string; source_key: string; text: string }> {
  const ofTenant = db.selectFrom('revisions').where('tenant', '=', tenant)
  const heads = await ofTenant.select('id').where('source_key', 'in', sourceKeys).execute()
  for (const batch of batches(heads, REVISIONS_IN_MEMORY)) {
    const ids = batch.map(({ id }) => id)
    yield* await ofTenant.select(['id', 'source_key', 'text']).where('id', 'in', ids).execute()
  }
}
