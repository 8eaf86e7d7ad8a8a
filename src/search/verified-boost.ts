import type { Database } from '../catalog/types.js'
import type { ReadContext } from '../documents/read-context.js'
import type { Fused } from './fusion.js'

/** Beside the 1 that both legs share: enough to reach the reranker, and to settle a close race. */
const LEAD_WEIGHT = 0.4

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
  const led = new Set(
    articles.flatMap((ids) => fused.find(({ id }) => ids.includes(id))?.id ?? ids[0] ?? []),
  )
  const found = new Map(fused.map(({ id, explanation }) => [id, explanation]))
  const scoreOf = (id: string): number =>
    ((found.get(id)?.fused.score ?? 0) + (led.has(id) ? LEAD_WEIGHT : 0)) / (1 + LEAD_WEIGHT)
  return [...new Set([...found.keys(), ...led])]
    .sort((left, right) => scoreOf(right) - scoreOf(left))
    .map((id, at) => ({
      id,
      explanation: {
        ...found.get(id),
        ...(led.has(id) && { verified: true }),
        fused: { rank: at + 1, score: scoreOf(id) },
      },
    }))
}
