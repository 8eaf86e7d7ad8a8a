import type { Database } from '../../catalog/types.js'
import { readVectors } from '../../catalog/vectors.js'
import type { Passage } from '../../indexes/types.js'
import { unique } from '../../support/collections.js'
import { JeongbonError } from '../../support/errors.js'
import { toUnitLength } from '../../support/vectors.js'
import type { OpenGeneration } from '../../workspace/open-generation.js'
import type { ExpectedEntry } from './expected.js'

/**
 * The title is embedded once and mixed into each passage's vector at this weight. That ranks nearly
 * as well as embedding it with every chunk, and a new title costs one embedding.
 */
const TITLE_WEIGHT = 0.5

/** What an index takes for these entries, from stored text and vectors alone. */
export async function readPassages(
  db: Database,
  generation: OpenGeneration,
  entries: readonly ExpectedEntry[],
): Promise<Passage[]> {
  const rows = await db
    .selectFrom('passages')
    .select(['id', 'text'])
    .where('tenant', '=', generation.tenant)
    .where(
      'id',
      'in',
      entries.map(({ id }) => id),
    )
    .execute()
  const texts = new Map(rows.map(({ id, text }) => [id, text]))
  const hashes = unique(
    entries.flatMap(({ inputHash, titleHash }) => [inputHash, titleHash ?? inputHash]),
  )
  const vectors = generation.hasVectors ? await readVectors(db, generation.row, hashes) : undefined

  const labelTerms = new Map<string, string[]>()
  const termsOf = (label: string): string[] => {
    const terms = labelTerms.get(label) ?? generation.analyser.terms(label)
    labelTerms.set(label, terms)
    return terms
  }
  return entries.map(({ id, sourceKey, stamp, facets, labels, inputHash, titleHash }) => {
    const terms = generation.analyser.terms(present(texts.get(id))).concat(...labels.map(termsOf))
    if (!vectors) return { id, sourceKey, stamp, facets, terms }
    const title = titleHash ? present(vectors.get(titleHash)) : undefined
    return {
      id,
      sourceKey,
      stamp,
      facets,
      terms,
      vector: withTitle(present(vectors.get(inputHash)), title),
    }
  })
}

function withTitle(text: Float32Array, title: Float32Array | undefined): Float32Array {
  if (!title) return text
  const sum = new Float32Array(text.length)
  for (let at = 0; at < sum.length; at++)
    sum[at] = (text[at] as number) + TITLE_WEIGHT * (title[at] as number)
  return toUnitLength(sum)
}

function present<T>(stored: T | undefined): T {
  if (stored !== undefined) return stored
  throw new JeongbonError(
    'PASSAGE_INCOMPLETE',
    "A passage's text or vector is missing from the catalog.",
    {
      hint: 'Sync again, or run `jeongbon check --repair`.',
      retryable: true,
    },
  )
}
