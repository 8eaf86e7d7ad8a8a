import { checkName } from '../../src/catalog/tenants.js'
import { documentId } from '../../src/connectors/listing.js'
import { canonicalText } from '../../src/identity/canonical-text.js'
import { canonicalJson, hashOf, sha256 } from '../../src/identity/hash.js'
import * as ids from '../../src/identity/ids.js'

/** The engine's functions, under the names and arguments of the golden vectors. */
export const CONTRACT = {
  canonicalText,
  canonicalJson,
  hashOf,
  contentHash: sha256,
  sourceKey: (tenant, connector, id) =>
    ids.sourceKeyOf(
      checkName('tenant', tenant),
      checkName('connector', connector),
      documentId(id, ''),
    ),
  canonicalHash: (text, spans, title, metadata) =>
    ids.canonicalHashOf({ text, spans }, title, metadata),
  revisionId: ids.revisionIdOf,
  chunkId: ids.chunkIdOf,
  passageId: ids.passageIdOf,
  generationId: ids.generationIdOf,
  ingestionKey: ids.ingestionKeyOf,
}
