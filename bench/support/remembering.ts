import { openEmbedder } from '../../src/models/embedder.js'
import type { Dependencies } from '../../src/workspace/workspace.js'

const vectors = new Map<string, Promise<Float32Array[]>>()

/** Embeds each query once in a run, so that all systems get the same vector at no further cost. */
export const openRememberingEmbedder: Dependencies['openEmbedder'] = async (...args) => {
  const embedder = await openEmbedder(...args)
  return {
    identity: embedder.identity,
    fits: (text) => embedder.fits(text),
    close: () => embedder.close(),
    embed(texts, role) {
      if (role === 'passage') return embedder.embed(texts, role)
      const known = vectors.get(String(texts)) ?? embedder.embed(texts, role)
      vectors.set(String(texts), known)
      return known
    },
  }
}
