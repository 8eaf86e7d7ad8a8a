import type { Database } from '../catalog/types.js'
import type { ReadContext } from '../documents/read-context.js'
import type { ServedChunk } from '../documents/visibility.js'
import type { Metadata } from '../identity/types.js'
import { promptTokensOf } from '../models/chat/prompt-text.js'
import { namesADay, standardField } from '../policy/fields.js'
import type { Candidate } from '../search/types.js'
import { keyBy } from '../support/collections.js'
import { isoTime } from '../support/time.js'
import { type Passage, readPassages, readReferences, textOf } from './passages.js'
import type { PromptPassage } from './prompt.js'
import { quoteFrom } from './quote.js'
import type { QuestionWords } from './words.js'

export interface ContextPassage extends PromptPassage {
  readonly chunk: ServedChunk
}

/** What a generator is shown, most needed first: the passages, and the clauses that they name. */
export async function readEvidence(
  db: Database,
  context: ReadContext,
  candidates: readonly Candidate[],
  words: QuestionWords,
  tokensMax: number,
): Promise<ContextPassage[]> {
  const found = await readPassages(db, context, candidates)
  const shareTokens = tokensMax / (found.length + 1)
  const shown = new Map<string | undefined, { chunk: ServedChunk; text: string }>()
  const placeOf = ({ article }: Passage) => article[0]?.chunkId
  const show = (passage: Passage): string => {
    const whole = textOf(passage.article)
    const fits = promptTokensOf(whole) <= shareTokens
    const text = fits ? whole : quoteFrom(whole, textOf(passage.found), words)
    if (!shown.has(placeOf(passage))) shown.set(placeOf(passage), { chunk: passage.chunk, text })
    return text
  }
  const later: Passage[] = []
  for (const [rank, passage] of found.entries()) {
    const referred = await readReferences(db, context, passage, show(passage))
    const others = referred.filter((other) => !found.some((one) => placeOf(one) === placeOf(other)))
    if (rank === 0) others.forEach(show)
    else later.push(...others)
  }
  later.forEach(show)

  const revisionIds = found.map(({ chunk }) => chunk.revisionId)
  const revisions = await db
    .selectFrom('revisions')
    .select(['id', 'created_at'])
    .where('tenant', '=', context.tenant)
    .where('id', 'in', revisionIds)
    .execute()
  const byId = keyBy(revisions, ({ id }) => id)
  return Array.from(shown.values(), ({ chunk, text }) => {
    const syncedAt = isoTime(byId.get(chunk.revisionId)?.created_at ?? null)
    return {
      chunk,
      text,
      title: chunk.title,
      section: chunk.headingPath.filter((heading) => heading !== chunk.title).join(' / '),
      date: statedDays(chunk.metadata) || (syncedAt && `synced ${syncedAt.slice(0, 10)}`),
      source: fieldOf(chunk.metadata, 'source_url') || chunk.document,
    }
  })
}

function statedDays(metadata: Metadata): string {
  return Object.entries(metadata)
    .filter(([key, value]) => namesADay(key) && typeof value === 'string')
    .map(([key, day]) => `${key} ${day}`)
    .join(', ')
}

/** A standard field's text, under whichever name the document gives it. */
export function fieldOf(metadata: Metadata, name: string): string {
  const [, value] = Object.entries(metadata).find(([key]) => standardField(key) === name) ?? []
  return [value]
    .flat()
    .filter((item) => typeof item === 'string')
    .join(', ')
}
