import type { EvidenceRow } from '../catalog/answer-tables.js'
import type { Database } from '../catalog/types.js'
import type { Article } from '../documents/articles.js'
import { labelOf } from '../formats/labels.js'
import { type Present, placeOf, type ServedArticle } from './evidence.js'

const CHARACTERS_KEPT = 20_000_000

/** The texts of revisions, each read once in the course of one call. */
export class Texts {
  readonly #kept = new Map<string, string | undefined>()
  #characters = 0

  constructor(readonly tenant: string) {}

  /** Undefined for a revision that is no longer kept. */
  async ofRevision(db: Database, id: string): Promise<string | undefined> {
    if (this.#kept.has(id)) return this.#kept.get(id)
    const row = await db
      .selectFrom('revisions')
      .select('text')
      .where('tenant', '=', this.tenant)
      .where('id', '=', id)
      .executeTakeFirst()
    if (this.#characters > CHARACTERS_KEPT) {
      this.#kept.clear()
      this.#characters = 0
    }
    this.#kept.set(id, row?.text)
    this.#characters += row?.text.length ?? 0
    return row?.text
  }

  async ofPlace(db: Database, { document, article }: ServedArticle): Promise<string> {
    return (await this.ofRevision(db, document.revisionId))?.slice(article.start, article.end) ?? ''
  }
}

function captionOf(heading: string): string {
  return heading.slice(labelOf(heading)?.length ?? 0).trim()
}

/** The article that a piece of evidence is now, amended or not. */
export async function successorOf(
  db: Database,
  present: Present,
  texts: Texts,
  row: EvidenceRow,
): Promise<ServedArticle | undefined> {
  const unchanged = placeOf(present, row)
  const served = present.get(row.lineage) ?? []
  const current = served.find(({ document }) => document.sourceKey === row.source_key) ?? served[0]
  if (unchanged || !current) return unchanged

  const { lineage, document, outline } = current
  const text = (await texts.ofRevision(db, document.revisionId)) ?? ''
  const caption = captionOf(row.heading)
  // A renumbered article keeps its caption, and its old number goes to another.
  const likeness = ({ heading, clause, start, end }: Article): number =>
    (captionOf(heading) === caption && (caption !== '' || heading === row.heading) ? 4 : 0) +
    (text.slice(start, end).includes(row.quote) ? 2 : 0) +
    (clause !== null && clause === row.clause ? 1 : 0)
  const [best] = outline.articles
    .map((article) => ({
      article,
      score: likeness(article),
      distance: Math.abs(article.start - row.start_offset),
    }))
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score || left.distance - right.distance)
  return best && { lineage, document, article: best.article }
}
