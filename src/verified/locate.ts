import { posix } from 'node:path'
import type { Database } from '../catalog/types.js'
import { readOutlines } from '../documents/articles.js'
import type { ReadContext } from '../documents/read-context.js'
import { keyBy, unique } from '../support/collections.js'
import { JeongbonError } from '../support/errors.js'
import { type Current, readPresent, type ServedArticle } from './evidence.js'
import { QuoteFinder, type QuoteRange } from './quotes.js'
import { Texts } from './texts.js'
import type { QaSource } from './types.js'

const OCCURRENCES_MAX = 50
const FINDERS_KEPT = 64

/** An article with its text, and the words of it that are cited. */
export interface Located extends ServedArticle {
  readonly text: string
  readonly quote: string
  /** From the article's start to the quote. */
  readonly citedOffset: number
}

export interface Reference extends QaSource {
  /** The wording that it was verified against, as an export states it. */
  readonly articleHash?: string | undefined
}

function notFound(message: string, hint: string): JeongbonError {
  return new JeongbonError('EVIDENCE_NOT_FOUND', message, { hint })
}

/** Finds the articles that rows name, in the revisions that are served. */
export class Locator {
  readonly texts: Texts
  readonly #documents = new Map<string, Current>()
  readonly #finders = new Map<string, QuoteFinder>()

  constructor(readonly context: ReadContext) {
    this.texts = new Texts(context.tenant)
  }

  /** One list for each place where the words stand; a quote may run over several articles. */
  async locate(db: Database, reference: Reference): Promise<Located[][]> {
    const { chunkId, quote, articleHash } = reference
    const byChunk = chunkId ? await this.#byChunk(db, chunkId) : undefined
    if (!byChunk && !(quote && reference.document)) {
      throw notFound(
        'No current clause has that chunk id.',
        'Use an id that `jeongbon chunks` shows now, or give a document and a quote.',
      )
    }
    const found = byChunk ? [[byChunk]] : await this.#byQuote(db, reference)
    const verified = found
      .map((articles) => articles.filter((one) => !articleHash || one.article.hash === articleHash))
      .filter((articles) => articles.length > 0)
    if (verified.length > 0) return verified
    throw new JeongbonError('EVIDENCE_CHANGED', 'It was verified against another wording.', {
      hint: 'Sync the same documents here, or check the answer and remove article_hash.',
    })
  }

  async #byChunk(db: Database, chunkId: string): Promise<Located | undefined> {
    const { tenant, generation } = this.context
    const chunk = await db
      .selectFrom('chunks')
      .innerJoin('revisions', (join) =>
        join
          .onRef('revisions.tenant', '=', 'chunks.tenant')
          .onRef('revisions.id', '=', 'chunks.revision_id'),
      )
      .innerJoin('documents', (join) =>
        join
          .onRef('documents.tenant', '=', 'revisions.tenant')
          .onRef('documents.source_key', '=', 'revisions.source_key'),
      )
      .select(['revision_id', 'start_offset', 'end_offset', 'lineage'])
      .where('chunks.tenant', '=', tenant)
      .where('chunks.id', '=', chunkId)
      .executeTakeFirst()
    if (!chunk || !generation) return undefined
    // The chunk may be of an earlier revision, whose article still stands.
    const then = (await readOutlines(db, generation, [chunk.revision_id]))
      .get(chunk.revision_id)
      ?.articles.find(({ end }) => end > chunk.start_offset)
    const present = await readPresent(db, this.context, [chunk.lineage])
    for (const { outline, ...current } of present.get(chunk.lineage) ?? []) {
      const article = then && outline.byHash.get(then.hash)
      if (!article) continue
      const shift = article.start - then.start
      const span = { start: chunk.start_offset + shift, end: chunk.end_offset + shift }
      return this.#located(db, { ...current, article }, span)
    }
    return undefined
  }

  async #byQuote(db: Database, reference: Reference): Promise<Located[][]> {
    const { outline, ...current } = await this.#current(db, reference)
    const { revisionId } = current.document
    if (this.#finders.size > FINDERS_KEPT) this.#finders.clear()
    const finder =
      this.#finders.get(revisionId) ??
      new QuoteFinder((await this.texts.ofRevision(db, revisionId)) ?? '')
    this.#finders.set(revisionId, finder)

    const found: Located[][] = []
    for (const span of finder.find(reference.quote ?? '', OCCURRENCES_MAX)) {
      const articles: Located[] = []
      for (const article of outline.articles) {
        if (article.start >= span.end || article.end <= span.start) continue
        articles.push(await this.#located(db, { ...current, article }, span))
      }
      if (articles.length > 0) found.push(articles)
    }
    if (found.length > 0) return found
    throw notFound(
      `No clause of ${current.document.document} has the quote.`,
      'Copy the words from its current text.',
    )
  }

  async #located(db: Database, place: ServedArticle, { start, end }: QuoteRange): Promise<Located> {
    const text = await this.texts.ofPlace(db, place)
    const citedOffset = Math.max(0, start - place.article.start)
    return {
      ...place,
      text,
      citedOffset,
      quote: text.slice(citedOffset, end - place.article.start),
    }
  }

  async #current(db: Database, { document = '', connector }: Reference): Promise<Current> {
    const key = JSON.stringify([document, connector])
    const known = this.#documents.get(key)
    if (known) return known
    const names = await db
      .selectFrom('documents')
      .select(['source_key', 'lineage', 'connector'])
      .where('tenant', '=', this.context.tenant)
      .where('document_id', 'in', [document, posix.normalize(document.replaceAll('\\', '/'))])
      .execute()
    // On another machine the same folder may go by another name.
    const named = names.filter((row) => row.connector === connector)
    const meant = keyBy(named.length > 0 ? named : names, (row) => row.source_key)
    const lineages = unique(Array.from(meant.values(), ({ lineage }) => lineage))
    const served = [...(await readPresent(db, this.context, lineages)).values()].flat()
    const own = served.filter(({ document }) => meant.has(document.sourceKey))
    const [current, another] = own.length > 0 ? own : served
    if (!current) {
      throw notFound(
        `No current document has the id "${document.slice(0, 200)}".`,
        'Sync it first, and use the id that search shows.',
      )
    }
    if (another) throw notFound(`Several connectors have "${document}".`, 'Name the connector.')
    this.#documents.set(key, current)
    return current
  }
}
