import { storedReaders } from '../../catalog/documents.js'
import { upsert } from '../../catalog/rows.js'
import type { DocumentRow } from '../../catalog/tables.js'
import { takeSequence } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { commitChanges } from '../../documents/commit.js'
import { storeTimeZone } from '../../documents/in-force/promote.js'
import { redateRevisions } from '../../documents/in-force/redate.js'
import { canonicalJson } from '../../identity/hash.js'
import { ruleReaders } from '../../policy/readers.js'
import type { ReaderLists } from '../../policy/types.js'
import type { Workspace } from '../../workspace/workspace.js'
import type { Review } from '../widening/review.js'
import { upgradeSome } from '../widening/upgrade.js'
import type { NamedConnector } from './resolve-connectors.js'

/** One look at a connector. It changes only documents that nobody has marked since it began. */
export interface SyncAttempt extends NamedConnector {
  readonly workspace: Workspace
  readonly tenant: string
  readonly sequence: number
  /** What was deleted after this sequence number went as this attempt's new documents came. */
  readonly goneAfter: number
  readonly signal?: AbortSignal | undefined
  /** A racing turn may have read the source later, and only another look can tell who is right. */
  isContested: boolean
  /** Which widenings it confirms, and what is in doubt. A scan knows this once it has a listing. */
  review?: Review
}

/**
 * The number that a turn's change leaves on a document. A listing takes a new one, because a turn
 * that began later may still have read the source earlier. Pushes stand in the order of their turns.
 */
export async function changeSequence(db: Database, attempt: SyncAttempt): Promise<number> {
  return attempt.settings.path === '' ? attempt.sequence : takeSequence(db, attempt.tenant)
}

/** Takes the sequence number, which must precede the listing, and stores the connector's rules. */
export async function beginAttempt(
  workspace: Workspace,
  tenant: string,
  connector: NamedConnector,
  signal?: AbortSignal,
): Promise<SyncAttempt> {
  for (;;) {
    const attempt = await workspace.catalog.write(tenant, async (db) =>
      (await upgradeSome(db, tenant)) ? undefined : begin(db),
    )
    if (attempt) return attempt
    await workspace.dependencies.pause(0, signal)
  }

  async function begin(db: Database): Promise<SyncAttempt> {
    const sequence = await takeSequence(db, tenant)
    const before = await connectorOf(db, { tenant, name: connector.name })
    // Rules that came from the catalog may have been replaced there since.
    const isStored =
      before && (connector.isStored || !Object.hasOwn(workspace.config.connectors, connector.name))
    const attempt: SyncAttempt = {
      name: connector.name,
      settings: isStored
        ? { ...JSON.parse(before.settings), path: connector.settings.path }
        : connector.settings,
      workspace,
      tenant,
      signal,
      sequence,
      // For a push, that is what the request just before it deleted.
      goneAfter: connector.settings.path === '' ? sequence - 2 : (before?.floor_sequence ?? 0),
      isContested: false,
    }
    await storeTimeZone(workspace, db, tenant)

    const settings = canonicalJson(attempt.settings)
    if (before?.settings !== settings) {
      const row = {
        tenant,
        name: connector.name,
        location: connector.settings.path || null,
        settings,
        // A turn that began under other rules must not undo these.
        floor_sequence: attempt.sequence,
        failures: '[]',
      }
      await upsert(db, 'connectors', ['tenant', 'name'], [row])
      if (before) await applyNewRules(db, attempt)
    }
    await redateRevisions(workspace, db, tenant, connector.name)
    return attempt
  }
}

function connectorOf(db: Database, { tenant, name }: Pick<SyncAttempt, 'tenant' | 'name'>) {
  return db
    .selectFrom('connectors')
    .select(['settings', 'floor_sequence'])
    .where('tenant', '=', tenant)
    .where('name', '=', name)
    .executeTakeFirst()
}

export async function areRulesStored(db: Database, attempt: SyncAttempt): Promise<boolean> {
  return (await connectorOf(db, attempt))?.settings === canonicalJson(attempt.settings)
}

/** Whether, since the turn began, another has finished a whole listing or changed the rules. */
export async function isOvertaken(db: Database, attempt: SyncAttempt): Promise<boolean> {
  return ((await connectorOf(db, attempt))?.floor_sequence ?? 0) > attempt.sequence
}

/** Narrows at once, even if the source then cannot be listed. */
async function applyNewRules(db: Database, { tenant, name, settings }: SyncAttempt): Promise<void> {
  const documents = await db
    .selectFrom('documents')
    .selectAll()
    .where('tenant', '=', tenant)
    .where('connector', '=', name)
    .execute()
  await narrow(db, documents, ({ path }) => ruleReaders(settings, path))
}

/** Takes readers away without new content, and says if any went. The next listing reads afresh. */
export async function narrow(
  db: Database,
  documents: readonly DocumentRow[],
  required: (document: DocumentRow) => ReaderLists,
): Promise<boolean> {
  const narrowed = documents.flatMap((document) => {
    const lists = required(document)
    const readers = storedReaders(document.readers, lists)
    const desired_readers = storedReaders(document.desired_readers, lists)
    if (readers === document.readers && desired_readers === document.desired_readers) return []
    return [
      {
        before: document,
        after: { ...document, readers, desired_readers, hint: null, fingerprint: null },
      },
    ]
  })
  await commitChanges(db, narrowed)
  return narrowed.length > 0
}
