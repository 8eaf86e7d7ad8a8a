import type { EmbedderIdentity } from '../identity/types.js'
import type { Context } from '../support/context.js'
import type { EmbeddingSettings } from './settings.js'
import type { Embedder } from './types.js'

/**
 * `pinned` is the identity stored with a generation: the embedder takes its commit and precision,
 * or is refused with EMBEDDER_MISMATCH. A local model is downloaded here if it is not cached;
 * a server is not contacted until the first `embed`.
 */
export async function openEmbedder(
  settings: EmbeddingSettings,
  context: Context,
  pinned?: EmbedderIdentity,
): Promise<Embedder> {
  if (settings.url) {
    const { openServerEmbedder } = await import('./remote/embedder.js')
    return openServerEmbedder({ ...settings, url: settings.url }, context, pinned)
  }
  const { openLocalEmbedder } = await import('./local/embedder.js')
  return openLocalEmbedder(settings, context, pinned)
}
