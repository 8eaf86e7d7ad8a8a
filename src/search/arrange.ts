import type { SearchSettings } from '../config/search.js'
import type { ServedChunk } from '../documents/visibility.js'
import { labelOf } from '../formats/labels.js'
import { parseDay } from '../policy/dates.js'
import { foldKey } from '../policy/fields.js'
import { DAY_MS } from '../support/time.js'
import type { Candidate, Explanation } from './types.js'

/** One rulebook often holds all the answers, so further hits from it only lose a little. */
const FREE_HITS_PER_DOCUMENT = 3
const SOFT_CAP_FACTOR = 0.9
/** Fixed, so that a longer result starts with the shorter one. */
const NEIGHBOURS_WITHIN_RANK = 20
const JOINED_LENGTH_MAX = 1_500

const SUPPLEMENT_FACTOR = 0.7
const ABOUT_SUPPLEMENTS =
  /부칙|시행|경과|적용례|특례|개정|종전|소급|폐지|부터|addend|supplementary|transition|effect|in force|amend/i

export const byScore = (left: Candidate, right: Candidate): number => right.score - left.score

export function scaled(
  candidate: Candidate,
  name: keyof Explanation & `${string}Factor`,
  factor: number,
): Candidate {
  const explanation = { ...candidate.explanation, [name]: factor }
  return { ...candidate, score: candidate.score * factor, explanation }
}

/** Sorts candidates of which some were raised, and scales them down if the best now exceeds 1. */
export function sortRaised(candidates: readonly Candidate[]): Candidate[] {
  const sorted = candidates.toSorted(byScore)
  const best = sorted[0]?.score ?? 0
  return best > 1 ? sorted.map((one) => ({ ...one, score: one.score / best })) : sorted
}

/** A 부칙 repeats an article's words to say when it began to apply, which few questions are about. */
export function preferMainText(
  candidates: readonly Candidate[],
  query: string,
): readonly Candidate[] {
  if (ABOUT_SUPPLEMENTS.test(query)) return candidates
  return candidates
    .map((candidate) => {
      if (labelOf(candidate.chunk.clause ?? '')?.kind !== 'supplement') return candidate
      return scaled(candidate, 'supplementFactor', SUPPLEMENT_FACTOR)
    })
    .sort(byScore)
}

export function preferRecent(
  candidates: readonly Candidate[],
  recency: SearchSettings['recency'],
  today: string,
): readonly Candidate[] {
  if (!recency) return candidates
  const field = foldKey(recency.field)
  return candidates
    .map((candidate) => {
      const written = Object.entries(candidate.chunk.metadata).find(
        ([key]) => foldKey(key) === field,
      )
      const day = parseDay(written?.[1])
      const ageDays = day ? Math.max(0, Date.parse(today) - Date.parse(day)) / DAY_MS : Infinity
      const recencyFactor = 1 - recency.weight * (1 - 2 ** (-ageDays / recency.halfLifeDays))
      return scaled(candidate, 'recencyFactor', recencyFactor)
    })
    .sort(byScore)
}

/** Joins chunks that follow each other in one section to the best of them. */
export function mergeNeighbours(candidates: readonly Candidate[]): Candidate[] {
  const free = new Set(
    candidates.slice(0, NEIGHBOURS_WITHIN_RANK).filter((one) => one.duplicates.length === 0),
  )
  const merged: Candidate[] = []
  const absorbed = new Set<Candidate>()
  for (const candidate of candidates) {
    if (absorbed.has(candidate)) continue
    let parts = [candidate.chunk]
    // A hit with duplicates stays as it is, since they may have other neighbours.
    const neighbour = (): Candidate | undefined =>
      [...free].find(({ chunk }) => joinedParts(parts, chunk))
    for (let next = free.delete(candidate) && neighbour(); next; next = neighbour()) {
      parts = joinedParts(parts, next.chunk) ?? parts
      free.delete(next)
      absorbed.add(next)
    }
    merged.push({ ...candidate, parts })
  }
  return merged
}

function joinedParts(parts: readonly ServedChunk[], chunk: ServedChunk): ServedChunk[] | undefined {
  const [first, last] = [parts[0] as ServedChunk, parts.at(-1) as ServedChunk]
  if (chunk.revisionId !== first.revisionId) return undefined
  if (Math.max(last.end, chunk.end) - Math.min(first.start, chunk.start) > JOINED_LENGTH_MAX)
    return undefined
  if (chunk.ordinal === last.ordinal + 1 && chunk.gap !== null) return [...parts, chunk]
  return chunk.ordinal === first.ordinal - 1 && first.gap !== null ? [chunk, ...parts] : undefined
}

/** The text of consecutive chunks, without the overlap and the table headers that they repeat. */
export function joinedText(parts: readonly ServedChunk[]): string {
  return parts
    .map(({ text, start, end, gap }, at) => {
      const before = parts[at - 1]
      if (!before) return text
      return (gap ?? '\n') + text.slice(text.length - (end - Math.max(start, before.end)))
    })
    .join('')
}

/** With a number, drops a document's hits beyond it; without, lowers their scores. */
export function capPerDocument(
  candidates: readonly Candidate[],
  hardCap: number | undefined,
): Candidate[] {
  const counts = new Map<string, number>()
  return candidates
    .flatMap((candidate) => {
      const count = (counts.get(candidate.chunk.sourceKey) ?? 0) + 1
      counts.set(candidate.chunk.sourceKey, count)
      if (hardCap !== undefined) return count <= hardCap ? candidate : []
      if (count <= FREE_HITS_PER_DOCUMENT) return candidate
      return scaled(candidate, 'capFactor', SOFT_CAP_FACTOR)
    })
    .sort(byScore)
}
