import { NORMALISER_POLICY } from './canonical-text.js'
import { canonicalJson, hashOf } from './hash.js'
import type { Content, EmbedderIdentity, Metadata } from './types.js'

export function sourceKeyOf(tenant: string, connector: string, documentId: string): string {
  return hashOf(tenant, connector, documentId)
}

/** Covers text, structure, title and metadata. Readers and the path belong to the document. */
export function canonicalHashOf(
  content: Content,
  title: string | null,
  metadata: Metadata,
): string {
  return hashOf(content.text, canonicalJson(content.spans), title ?? '', canonicalJson(metadata))
}

export function revisionIdOf(sourceKey: string, canonicalHash: string, parser: string): string {
  return hashOf(sourceKey, canonicalHash, parser, NORMALISER_POLICY)
}

export function chunkIdOf(
  sourceKey: string,
  revisionId: string,
  chunker: string,
  ordinal: number,
  contentHash: string,
): string {
  return hashOf(sourceKey, revisionId, chunker, String(ordinal), contentHash)
}

/** `occurrence` counts the earlier chunks of the revision that have the same text and context. */
export function passageIdOf(
  sourceKey: string,
  chunker: string,
  contentHash: string,
  context: string,
  occurrence: number,
): string {
  return hashOf(sourceKey, chunker, contentHash, context, String(occurrence))
}

export function embedderFingerprintOf(identity: EmbedderIdentity | null): string {
  if (!identity) return 'none'
  return hashOf(
    identity.provider,
    identity.model,
    identity.weights,
    identity.precision,
    String(identity.dimensions ?? ''),
    identity.metric,
    identity.pooling,
    identity.queryPrefix,
    identity.passagePrefix,
  )
}

/** Chunks are sized in the embedder's tokens, so its window is part of how text is cut. */
export function chunkerFingerprintOf(chunker: string, identity: EmbedderIdentity | null): string {
  if (!identity) return hashOf(chunker)
  const { provider, model, tokensMax, passagePrefix } = identity
  return hashOf(chunker, provider, model, String(tokensMax), passagePrefix)
}

export function generationIdOf(chunker: string, analyser: string, embedder: string): string {
  return hashOf(chunker, analyser, embedder)
}

export function ingestionKeyOf(
  tenant: string,
  sourceKey: string,
  revisionId: string,
  generation: string,
): string {
  return hashOf(tenant, sourceKey, revisionId, generation)
}

/** How ids are shown to people. Commands take any unambiguous prefix. */
export function shortId(id: string): string {
  return id.slice(0, 12)
}
