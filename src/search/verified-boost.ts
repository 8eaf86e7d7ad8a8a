import type { Database } from '../catalog/types.js'
import type { ReadContext } from '../documents/read-context.js'
import type { Fused } from './fusion.js'

/** Added to a fused score of at most 1: enough to reach the reranker, and to decide a near tie. */
const BOOST_WEIGHT = 0.4

/** The articles that a verified question like the query rests on. */
export interface VerifiedBoost {
  readonly places: readonly {
    readonly document: { readonly revisionId: string }
    readonly article: { readonly firstOrdinal: number; readonly lastOrdinal: number }
  }[]
}

/** Each article's passage ids, in reading order. */
export async function readBoostedPassages(
  db: Database,
  { tenant, generation }: ReadContext,
  { places }: VerifiedBoost,
): Promise<string[][]> {
  const articles: string[][] = []
  for (const { document, article } of places) {
    const rows = await db
      .selectFrom('chunks')
      .select('passage_id')
      .where('tenant', '=', tenant)
      .where('revision_id', '=', document.revisionId)
      .where('chunker', '=', generation?.row.chunker ?? '')
      .where('ordinal', '>=', article.firstOrdinal)
      .where('ordinal', '<=', article.lastOrdinal)
      .orderBy('ordinal')
      .execute()
    articles.push(rows.map((row) => row.passage_id))
  }
  return articles
}

/** Raises each article's best passage, or brings in its first if no leg found any. */
export function applyBoost(fused: Fused[], articles: readonly string[][]): Fused[] {
  if (articles.length === 0) return fused
  const raised = new Set(
    articles.flatMap((ids) => fused.find(({ id }) => ids.includes(id))?.id ?? ids[0] ?? []),
  )
  const found = new Map(fused.map(({ id, explanation }) => [id, explanation]))
  const scoreOf = (id: string): number =>
    ((found.get(id)?.fused.score ?? 0) + (raised.has(id) ? BOOST_WEIGHT : 0)) / (1 + BOOST_WEIGHT)
  return [...new Set([...found.keys(), ...raised])]
    .sort((left, right) => scoreOf(right) - scoreOf(left))
    .map((id, at) => ({
      id,
      explanation: {
        ...found.get(id),
        ...(raised.has(id) && { verified: true }),
        fused: { rank: at + 1, score: scoreOf(id) },
      },
    }))
}
