import { wordingOf } from '../../analysis/similarity.js'
import { parseReaders, readDocuments, storedReaders } from '../../catalog/documents.js'
import { insertMissing } from '../../catalog/rows.js'
import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { sourceOf } from '../../connectors/location.js'
import type { ConnectorSettings } from '../../connectors/settings.js'
import { compileGlob } from '../../policy/globs.js'
import { NOBODY, rulePath, ruleReaders } from '../../policy/readers.js'
import { batches, groupBy } from '../../support/collections.js'
import { type Access, isWithin, type StatedReaders, unsettledRows, writeAccess } from './access.js'
import { closeRestrictedPushes } from './close-pushes.js'
import { Known, type KnownDocument } from './known.js'
import { COLUMN_KEY, matchedKey } from './review.js'
import { sketchIdOf } from './sketches.js'

const DOCUMENTS_PER_COMMIT = 200
const TEXTS_IN_MEMORY = 50

// Format 1 stored only the outcome of a document's readers, and no sketches. Both are worked out
// here, under the rules that the catalog holds, so this must precede the storing of newer rules.

function legacyKeys(db: Database, tenant: string) {
  return unsettledRows(db, tenant, ['legacy']).select('source_key')
}

/** Brings some of the tenant's documents from format 1 up to date. False when none was left. */
export async function upgradeSome(
  db: Database,
  tenant: string,
  connector?: string,
): Promise<boolean> {
  const all = legacyKeys(db, tenant).limit(DOCUMENTS_PER_COMMIT)
  const rows = await (connector === undefined
    ? all
    : all.where('connector', '=', connector)
  ).execute()
  if (rows.length === 0) return false
  const known = await Known.open(db, tenant)
  const documents = await learn(
    known,
    rows.map((row) => row.source_key),
  )
  await known.sketches.save()
  await writeAccess(
    db,
    tenant,
    documents.map(({ access }) => access),
  )
  for (const [connector, rules] of settledByConnector(known, documents)) {
    await insertMissing(
      db,
      'settled_rules',
      rules.map((rule) => ({ tenant, connector, rule })),
    )
  }
  const pushed = documents.filter(({ row }) => known.settings.get(row.connector)?.path === '')
  await closeRestrictedPushes(
    db,
    pushed.map(({ row }) => row),
  )
  return true
}

/** The same for a dry run, in memory. Returns the rules that would be settled, by connector. */
export async function foreseeUpgrade(known: Known): Promise<Map<string, string[]>> {
  const rows = await legacyKeys(known.db, known.tenant).execute()
  return settledByConnector(
    known,
    await learn(
      known,
      rows.map((row) => row.source_key),
    ),
  )
}

async function learn(known: Known, sourceKeys: readonly string[]): Promise<KnownDocument[]> {
  const { db, tenant } = known
  const revisions = await db
    .selectFrom('revisions')
    .select(['id', 'source_key', 'readers', 'created_at'])
    .where('tenant', '=', tenant)
    .where('source_key', 'in', sourceKeys)
    .orderBy('created_at')
    .execute()
  const published = new Map(revisions.map(({ id, readers }) => [id, readers]))
  const documents = (await readDocuments(db, tenant, sourceKeys)).map((row): KnownDocument => {
    const settings = known.settings.get(row.connector) as ConnectorSettings
    // A fault closes a document without anybody meaning to, so its last published readers count.
    const isClosed = row.desired_readers === storedReaders(NOBODY)
    const last = published.get(row.published_revision ?? '')
    const stated = statementOf(row, isClosed && last ? last : row.desired_readers, settings)
    const accepted = last ? stated : undefined
    const { source_key: sourceKey, connector } = row
    const access: Access = {
      sourceKey,
      connector,
      state: 'accepted',
      stated,
      accepted,
      readBy: row.seen_sequence,
    }
    known.documents.set(sourceKey, { row, access })
    return { row, access }
  })

  for (const some of batches(revisions, TEXTS_IN_MEMORY)) {
    const rows = await db
      .selectFrom('revisions')
      .select(['id', 'text'])
      .where('tenant', '=', tenant)
      .where(
        'id',
        'in',
        some.map(({ id }) => id),
      )
      .execute()
    const texts = new Map(rows.map(({ id, text }) => [id, text]))
    const sketched = some.map(({ id, source_key, readers: last }) => {
      const { row, access } = known.documents.get(source_key) as KnownDocument
      const readers = last === storedReaders(NOBODY) ? row.desired_readers : last
      const own = parseReaders(readers).filter((list) => !isWithin(access.stated.rules, [list]))
      const sketch = {
        tenant,
        id: sketchIdOf(id),
        revision_id: id,
        source_key,
        readers,
        own_readers: storedReaders(own),
        arrived: 0,
      }
      return { sketch, ...wordingOf(texts.get(id) ?? '') }
    })
    await known.sketches.add(sketched)
  }
  return documents
}

/** The lists that no rule accounts for are the document's own. */
function statementOf(
  { path }: DocumentRow,
  readers: string,
  settings: ConnectorSettings,
): StatedReaders {
  const rules = ruleReaders(settings, path)
  const own = parseReaders(readers).filter((list) => !isWithin(rules, [list]))
  return { own, rules, path: rulePath(settings, path) }
}

function settledByConnector(
  known: Known,
  documents: readonly KnownDocument[],
): Map<string, string[]> {
  return new Map(
    Array.from(
      groupBy(documents, ({ row }) => row.connector),
      ([name, own]) => [name, settledBy(own, known.settings.get(name) as ConnectorSettings)],
    ),
  )
}

function settledBy(documents: readonly KnownDocument[], settings: ConnectorSettings): string[] {
  const statements = documents.map(({ access }) => access.stated)
  const matched = Object.keys(settings.readers ?? {}).filter((pattern) => {
    const covers = compileGlob(pattern)
    return statements.some(({ path }) => covers(path))
  })
  const hasColumn =
    settings.path !== '' &&
    !settings.type &&
    sourceOf(settings).manifest &&
    statements.some(({ own }) => own.length > 0)
  return [...matched.map(matchedKey), ...(hasColumn ? [COLUMN_KEY] : [])]
}
