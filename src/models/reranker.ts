import type { Context } from '../support/context.js'
import type { CrossEncoderSettings } from './settings.js'
import type { Reranker } from './types.js'

/** A local model is downloaded here if it is not cached, so that `score` only computes. */
export async function openReranker(
  settings: CrossEncoderSettings,
  context: Context,
): Promise<Reranker> {
  if (settings.url) {
    const { openServerReranker } = await import('./remote/reranker.js')
    return openServerReranker({ ...settings, url: settings.url }, context)
  }
  const { openLocalReranker } = await import('./local/reranker.js')
  return openLocalReranker({ ...settings, model: settings.model as string }, context)
}
