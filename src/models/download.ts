import type { Context } from '../support/context.js'
import type { EmbeddingSettings, RerankerSettings } from './settings.js'

interface ModelSettings {
  readonly embedding: EmbeddingSettings | 'none'
  readonly reranker: RerankerSettings | 'none'
}

/** Fetches and prepares the local models among these, so that later runs need no network. */
export async function downloadModels(
  { embedding, reranker }: ModelSettings,
  context: Context,
): Promise<{ model: string; folder: string }[]> {
  const { prepareModel } = await import('./local/model.js')
  const downloaded = []
  if (embedding !== 'none' && !embedding.url) {
    const { folder } = await prepareModel('embedding', embedding, context)
    downloaded.push({ model: embedding.model, folder })
  }
  if (reranker !== 'none' && reranker.model && !reranker.url) {
    const { model } = reranker
    const { folder } = await prepareModel('reranker', { ...reranker, model }, context)
    downloaded.push({ model, folder })
  }
  return downloaded
}
