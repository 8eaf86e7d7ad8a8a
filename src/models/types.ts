import type { EmbedderIdentity } from '../identity/types.js'
export interface Embedder {
  readonly identity: EmbedderIdentity

  /** Whether a passage, with its prefix and special tokens, is within the model's window. */
  fits(text: string): boolean

  /**
   * One vector of unit length for each text, in order; a vector never depends on its batch.
   * A passage that does not fit is refused, and a query that does not fit is cut.
   * Rejects with a JeongbonError after its own bounded retries.
   */
  embed(
    texts: readonly string[],
    role: 'query' | 'passage',
    signal?: AbortSignal,
  ): Promise<Float32Array[]>

  close(): Promise<void>
}

export interface Reranker {
  /** Changes whenever scores would. */
  readonly fingerprint: string

  /** One logit for each passage, in order: above 0 is more likely relevant than not. */
  score(query: string, passages: readonly string[], signal?: AbortSignal): Promise<number[]>

  close(): Promise<void>
}
