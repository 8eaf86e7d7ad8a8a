import type { ReadContext } from '../documents/read-context.js'
import type { IndexHit, IndexQuery } from '../indexes/types.js'
import { facetFilter } from '../policy/facets.js'
import { faultOf, JeongbonError, UsageError } from '../support/errors.js'
import { beginModelCall } from '../workspace/model-call.js'
import type { OpenGeneration } from '../workspace/open-generation.js'
import type { SearchedIndex } from './searched-index.js'
import type { Degradation, SearchMode } from './types.js'

type Leg = 'keyword' | 'vector'

/** What each leg that worked proposes, best first. */
export type Proposals = Partial<Record<Leg, IndexHit[]>>

export async function embedQuery(
  generation: OpenGeneration,
  query: string,
  signal: AbortSignal | undefined,
): Promise<Float32Array | undefined> {
  const embedder = await generation.embedder()
  if (!embedder) return undefined
  const call = { role: 'query', model: embedder.identity.model, generation: generation.id } as const
  const end = beginModelCall(generation.workspace, call, [query])
  return (await embedder.embed([query], 'query', signal).finally(end))[0]
}

/** The keyword and the vector search of one request. A leg that fails is noted and not asked again. */
export class Legs {
  readonly degraded: Degradation[] = []
  readonly #working: Set<Leg>
  readonly #embedded: string
  #vector: Promise<Float32Array | undefined> | undefined

  constructor(
    readonly context: ReadContext,
    readonly generation: OpenGeneration,
    readonly query: string,
    mode: SearchMode,
    vector: Promise<Float32Array | undefined> | undefined,
  ) {
    if (mode === 'vector' && !generation.hasVectors) {
      throw new UsageError('NO_EMBEDDER', 'These documents were indexed without an embedder.', {
        hint: 'Search by keyword, or set `embedding` and run `jeongbon generations build`.',
      })
    }
    const legs: Leg[] = generation.hasVectors ? ['vector', 'keyword'] : ['keyword']
    this.#working = new Set(legs.filter((leg) => mode === 'hybrid' || mode === leg))
    // The embedder knows little of what rules call 월급 or 잘리다, so it is told.
    const official = this.#working.has('vector') ? generation.analyser.officialTerms(query) : []
    this.#embedded = [query, ...official].join(' ')
    this.#vector = official.length === 0 ? vector : undefined
  }

  /** Rejects only if no leg is left. */
  async propose(index: SearchedIndex, limit: number): Promise<Proposals> {
    const { reader, filters, signal } = this.context
    const base = { filter: facetFilter(reader, filters), limit }
    const proposals: Proposals = {}
    const ask = async (leg: Leg): Promise<void> => {
      try {
        const query = await this.#queryOf(leg, base)
        proposals[leg] = query ? await index.search(query, signal) : []
      } catch (error) {
        signal?.throwIfAborted()
        this.#working.delete(leg)
        if (this.#working.size === 0 || !(error instanceof JeongbonError)) throw error
        this.degraded.push({ part: leg, ...faultOf(error) })
      }
    }
    await Promise.all([...this.#working].map(ask))
    return proposals
  }

  async #queryOf(
    leg: Leg,
    base: Pick<IndexQuery, 'filter' | 'limit'>,
  ): Promise<IndexQuery | undefined> {
    if (leg === 'keyword') {
      const terms = this.generation.analyser.queryTerms(this.query)
      return terms.length > 0 ? { ...base, terms } : undefined
    }
    const { signal, trial } = this.context
    this.#vector ??=
      trial?.vectors.get(this.#embedded) ?? embedQuery(this.generation, this.#embedded, signal)
    trial?.vectors.set(this.#embedded, this.#vector)
    const vector = await this.#vector
    return vector && { ...base, vector }
  }
}
