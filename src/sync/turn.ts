import { saveDocuments, storedReaders } from '../catalog/documents.js'
import { enqueue } from '../catalog/outbox.js'
import { upsert } from '../catalog/rows.js'
import type { DocumentRow } from '../catalog/tables.js'
import { renewEpoch, takeSequence } from '../catalog/tenants.js'
import type { Database } from '../catalog/types.js'
import { canonicalJson } from '../identity/hash.js'
import { ruleReaders } from '../policy/readers.js'
import type { ReaderLists } from '../policy/types.js'
import type { Workspace } from '../workspace/workspace.js'
import type { Binding } from './binding.js'
import { storeTimeZone } from './in-force.js'

/** One look at a connector. What it commits stands only against turns with a lower number. */
export interface Turn extends Binding {
  readonly workspace: Workspace
  readonly tenant: string
  readonly sequence: number
  readonly signal?: AbortSignal | undefined
}

/** Takes the sequence number, which must precede the listing, and stores the connector's rules. */
export function beginTurn(
  workspace: Workspace,
  tenant: string,
  binding: Binding,
  signal?: AbortSignal,
): Promise<Turn> {
  return workspace.catalog.write(tenant, async (db) => {
    const turn = { ...binding, workspace, tenant, signal, sequence: await takeSequence(db, tenant) }
    await storeTimeZone(workspace, db, tenant)

    const settings = canonicalJson(binding.settings)
    const before = await connectorOf(db, turn)
    if (before?.settings === settings) return turn
    const row = {
      tenant,
      name: binding.name,
      location: binding.settings.path || null,
      settings,
      // A turn that began under other rules must not undo these.
      floor_sequence: turn.sequence,
      failures: '[]',
    }
    await upsert(db, 'connectors', ['tenant', 'name'], [row])
    if (before) await applyNewRules(db, turn)
    return turn
  })
}

function connectorOf(db: Database, { tenant, name }: Turn) {
  return db
    .selectFrom('connectors')
    .select(['settings', 'floor_sequence'])
    .where('tenant', '=', tenant)
    .where('name', '=', name)
    .executeTakeFirst()
}

/** Whether a later turn has seen the whole connector, or changed its rules. */
export async function isOvertaken(db: Database, turn: Turn): Promise<boolean> {
  return ((await connectorOf(db, turn))?.floor_sequence ?? 0) > turn.sequence
}

/** Narrows at once, even if the source then cannot be listed. */
async function applyNewRules(db: Database, { tenant, name, settings }: Turn): Promise<void> {
  const documents = await db
    .selectFrom('documents')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('connector', '=', name)
    .execute()
  await narrow(db, tenant, documents, ({ path }) => ruleReaders(settings, path))
}

/** Takes readers away without new content. The next listing reads these documents afresh. */
export async function narrow(
  db: Database,
  tenant: string,
  documents: readonly DocumentRow[],
  required: (document: DocumentRow) => ReaderLists,
): Promise<void> {
  const narrowed = documents.flatMap((document) => {
    const lists = required(document)
    const readers = storedReaders(document.readers, lists)
    const desired_readers = storedReaders(document.desired_readers, lists)
    if (readers === document.readers && desired_readers === document.desired_readers) return []
    return [{ ...document, readers, desired_readers, hint: null, fingerprint: null }]
  })
  if (narrowed.length === 0) return
  await saveDocuments(db, narrowed)
  await enqueue(
    db,
    tenant,
    narrowed.map((document) => document.source_key),
  )
  await renewEpoch(db, tenant)
}
