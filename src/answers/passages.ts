import type { Database } from '../catalog/types.js'
import { type Article, type Outline, readOutlines } from '../documents/articles.js'
import type { ReadContext } from '../documents/read-context.js'
import {
  asServed,
  chunkQuery,
  type ServedChunk,
  type ServedDocument,
} from '../documents/visibility.js'
import { labelOf } from '../formats/labels.js'
import { joinedText } from '../search/arrange.js'
import type { Candidate } from '../search/types.js'
import { groupBy, unique } from '../support/collections.js'

/** Of a longer article, only the chunks around the hit are read. */
const CHUNKS_AROUND = 24
const REFERENCES_MAX = 4
const REFERENCE =
  /제 ?\d{1,4} ?조(?:의 ?\d{1,3})?|별 ?[표지](?: ?제? ?\d{1,3}(?:의\d{1,2})?)?|(?:Article|Annex|Appendix) (?:\d{1,4}|[A-Z]\b)/g
/** What stands before an article of some other law or rule. */
const ELSEWHERE = /(?:[」』]|[법령]|법률|(?<!이 |본 )(?:규칙|규정|지침|세칙)) ?$/

/** A place in a document, with as much of its article as bears on it. */
export interface ArticlePassage {
  /** What a citation names. */
  readonly chunk: ServedChunk
  /** What search found; for a clause that is only referred to, all of it. */
  readonly found: readonly ServedChunk[]
  readonly article: readonly ServedChunk[]
  /** The clauses and annexes of its document that the article may refer to. */
  readonly outline: Outline | undefined
}

/** One passage for each article that the candidates touch, best first. */
export async function readPassages(
  db: Database,
  context: ReadContext,
  candidates: readonly Candidate[],
): Promise<ArticlePassage[]> {
  if (!context.generation) return []
  const revisionIds = candidates.map(({ chunk }) => chunk.revisionId)
  const outlines = await readOutlines(db, context.generation, revisionIds)
  const passages: ArticlePassage[] = []
  for (const { chunk, parts } of candidates) {
    const at = passages.findIndex(({ article }) => article.some((c) => c.chunkId === chunk.chunkId))
    const earlier = passages[at]
    if (earlier) {
      passages[at] = { ...earlier, found: [...earlier.found, ...parts] }
      continue
    }
    const outline = outlines.get(chunk.revisionId)
    const own = outline?.articles.find(({ lastOrdinal }) => lastOrdinal >= chunk.ordinal)
    const article = own ? await readArticle(db, context, chunk, own, chunk.ordinal) : []
    passages.push({ chunk, found: parts, article: article.length > 0 ? article : parts, outline })
  }
  return passages
}

/** The other clauses and annexes of a passage's document that a text of it names. */
export async function readReferences(
  db: Database,
  context: ReadContext,
  { chunk: from, outline }: ArticlePassage,
  text: string,
): Promise<ArticlePassage[]> {
  const names = [...text.matchAll(REFERENCE)]
    .filter(({ index }) => !ELSEWHERE.test(text.slice(Math.max(0, index - 6), index)))
    .flatMap(([written]) => labelOf(written)?.name ?? [])
  const referred = unique(names)
    .filter((name) => name !== from.clause)
    .flatMap((name) => outline?.articles.find(({ clause }) => clause === name) ?? [])
  const passages: ArticlePassage[] = []
  for (const target of referred.slice(0, REFERENCES_MAX)) {
    const article = await readArticle(db, context, from, target, target.firstOrdinal)
    if (article[0]) passages.push({ chunk: article[0], found: article, article, outline })
  }
  return passages
}

async function readArticle(
  db: Database,
  context: ReadContext,
  document: ServedDocument,
  { firstOrdinal, lastOrdinal }: Article,
  aroundOrdinal: number,
): Promise<ServedChunk[]> {
  const rows = await chunkQuery(db, context)
    .where('revision_id', '=', document.revisionId)
    .where('ordinal', '>=', Math.max(firstOrdinal, aroundOrdinal - CHUNKS_AROUND))
    .where('ordinal', '<=', Math.min(lastOrdinal, aroundOrdinal + CHUNKS_AROUND))
    .orderBy('ordinal')
    .execute()
  return asServed(rows, [document])
}

/** The text of consecutive chunks, with the sub-headings between them. */
export function textOf(chunks: readonly ServedChunk[]): string {
  return Array.from(groupBy(chunks, ({ sectionStart }) => sectionStart).values(), (parts, at) =>
    at === 0 ? joinedText(parts) : `${parts[0]?.headingPath.at(-1)}:\n${joinedText(parts)}`,
  ).join('\n\n')
}
