// Jeongbon as a LangChain.js retriever. Needs `npm install @langchain/core`.
import { Document } from '@langchain/core/documents'
import { BaseRetriever } from '@langchain/core/retrievers'

/** Make one for each user: it retrieves only what its reader may see at that moment. */
export class JeongbonRetriever extends BaseRetriever {
  lc_namespace = ['jeongbon', 'retrievers']
  #jeongbon
  #options

  /** `jeongbon` is from `openJeongbon()`; `options` are those of its `search`, with a `reader`. */
  constructor(jeongbon, options) {
    super()
    this.#jeongbon = jeongbon
    this.#options = options
  }

  async _getRelevantDocuments(query) {
    const { hits } = await this.#jeongbon.search(query, this.#options)
    return hits.map(
      ({ chunkId, text, metadata, ...source }) =>
        new Document({ id: chunkId, pageContent: text, metadata: { ...metadata, ...source } }),
    )
  }
}
