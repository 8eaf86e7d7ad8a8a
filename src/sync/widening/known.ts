import { sql } from 'kysely'
import { type ComparableText, wordingOf } from '../../analysis/similarity.js'
import { readConnectors } from '../../catalog/connectors.js'
import { readDocuments } from '../../catalog/documents.js'
import type { DocumentRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import type { ConnectorSettings } from '../../connectors/settings.js'
import { parseConnectorSettings } from '../../connectors/settings.js'
import { keyBy, unique } from '../../support/collections.js'
import { type Access, readAccess } from './access.js'
import { SketchIndex } from './sketches.js'

const EVERYONE = '[]'

export interface KnownDocument {
  readonly row: DocumentRow
  readonly access: Access
}

export interface KnownText extends ComparableText {
  /** With which it was last published, in stored form. */
  readonly readers: string
}

/**
 * A tenant's documents, texts and rules, read from the catalog when first needed. What is put in
 * stands in for what the catalog holds, which is how a dry run judges changes that it never writes.
 */
export class Known {
  readonly sketches: SketchIndex
  readonly documents = new Map<string, KnownDocument>()
  readonly texts = new Map<string, KnownText>()
  readonly settings = new Map<string, ConnectorSettings>()

  private constructor(
    readonly db: Database,
    readonly tenant: string,
  ) {
    this.sketches = new SketchIndex(db, tenant, async (id) => (await this.text(id))?.shingles)
  }

  static async open(db: Database, tenant: string): Promise<Known> {
    const known = new Known(db, tenant)
    for (const { name, settings } of await readConnectors(db, tenant)) {
      known.settings.set(name, parseConnectorSettings(settings))
    }
    return known
  }

  async load(sourceKeys: readonly string[]): Promise<void> {
    const missing = unique(sourceKeys).filter((key) => !this.documents.has(key))
    if (missing.length === 0) return
    const rows = keyBy(await readDocuments(this.db, this.tenant, missing), (row) => row.source_key)
    for (const access of await readAccess(this.db, this.tenant, missing)) {
      this.documents.set(access.sourceKey, {
        row: rows.get(access.sourceKey) as DocumentRow,
        access,
      })
    }
  }

  /** Whether any text is, or once was, for fewer than everyone. */
  async hasRestrictions(): Promise<boolean> {
    const { db, tenant, documents } = this
    if ([...documents.values()].some(({ row }) => row.desired_readers !== EVERYONE)) return true
    const [open, ofTenant] = [sql.lit(EVERYONE), sql<boolean>`tenant = ${tenant}`]
    const found = await Promise.all([
      db
        .selectFrom('documents')
        .select('tenant')
        .where(ofTenant)
        .where('desired_readers', '!=', open)
        .limit(1)
        .execute(),
      db
        .selectFrom('sketches')
        .select('tenant')
        .where(ofTenant)
        .where('readers', '!=', open)
        .limit(1)
        .execute(),
    ])
    return found.flat().length > 0
  }

  /** Undefined if there is no such revision, or no longer. */
  async text(revisionId: string | null): Promise<KnownText | undefined> {
    if (revisionId === null) return undefined
    if (!this.texts.has(revisionId)) {
      const row = await this.db
        .selectFrom('revisions')
        .select(['text', 'readers'])
        .where('tenant', '=', this.tenant)
        .where('id', '=', revisionId)
        .executeTakeFirst()
      if (row) this.texts.set(revisionId, { ...wordingOf(row.text), readers: row.readers })
    }
    return this.texts.get(revisionId)
  }
}
