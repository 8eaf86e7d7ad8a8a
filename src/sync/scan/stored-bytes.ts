// A source with permissions of its own can move a document or change its readers while its content
// stays. The catalog has those bytes already, so they are not downloaded again.
import type { Catalog } from '../../catalog/types.js'
import type { Entry, Listing } from '../../connectors/types.js'
import { hashOf, sha256 } from '../../identity/hash.js'
import { sourceKeyOf } from '../../identity/ids.js'

/** What the catalog stores as such an entry's token. Its start tells which bytes were read. */
export function tokenWithReaders({ changeToken, readers, fileName }: Entry, rest: string): string {
  return `${changeToken}.${hashOf(JSON.stringify(readers), fileName, rest)}`
}

export function withStoredBytes(
  catalog: Catalog,
  { tenant, connector }: { readonly tenant: string; readonly connector: string },
  listing: Listing,
): Listing {
  const entries = listing.entries.map((entry): Entry => {
    if (!entry.readers) return entry
    const sourceKey = sourceKeyOf(tenant, connector, entry.id)
    return {
      ...entry,
      read: async (signal) =>
        (await readStored(catalog, tenant, sourceKey, entry)) ?? entry.read(signal),
    }
  })
  return { ...listing, entries }
}

async function readStored(
  catalog: Catalog,
  tenant: string,
  sourceKey: string,
  { changeToken }: Entry,
): Promise<Uint8Array | undefined> {
  const row = await catalog.read((db) =>
    db
      .selectFrom('documents')
      .innerJoin('originals', (join) =>
        join
          .onRef('originals.tenant', '=', 'documents.tenant')
          .onRef('originals.source_key', '=', 'documents.source_key')
          .onRef('originals.byte_hash', '=', 'documents.byte_hash'),
      )
      .select(['originals.bytes', 'originals.byte_hash'])
      .where('documents.tenant', '=', tenant)
      .where('documents.source_key', '=', sourceKey)
      .where('hint', 'like', `${changeToken}.%`)
      .executeTakeFirst(),
  )
  return row && sha256(row.bytes) === row.byte_hash ? row.bytes : undefined
}
