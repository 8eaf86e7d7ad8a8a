import type { ChunkRow, PassageRow } from '../../catalog/tables.js'
import { type Chunk, embeddedInput } from '../../chunking/types.js'
import { sha256 } from '../../identity/hash.js'
import { chunkIdOf, passageIdOf } from '../../identity/ids.js'

interface ChunkOwner {
  readonly tenant: string
  readonly sourceKey: string
  readonly revisionId: string
  readonly chunker: string
}

/** Gives a revision's chunks their identities. `text` is the revision's canonical text. */
export function chunkRows(
  { tenant, sourceKey, revisionId, chunker }: ChunkOwner,
  text: string,
  chunks: readonly Chunk[],
): { chunk: ChunkRow; passage: PassageRow }[] {
  const occurrences = new Map<string, number>()
  let section = { start: -1, hash: '' }

  return chunks.map((chunk, ordinal) => {
    const contentHash = sha256(chunk.text)
    const sameness = contentHash + chunk.context
    const occurrence = occurrences.get(sameness) ?? 0
    occurrences.set(sameness, occurrence + 1)
    if (section.start !== chunk.sectionStart) {
      section = {
        start: chunk.sectionStart,
        hash: sha256(text.slice(chunk.sectionStart, chunk.sectionEnd)),
      }
    }
    const passageId = passageIdOf(sourceKey, chunker, contentHash, chunk.context, occurrence)
    return {
      passage: {
        tenant,
        id: passageId,
        source_key: sourceKey,
        content_hash: contentHash,
        input_hash: sha256(embeddedInput(chunk)),
        context: chunk.context,
        text: chunk.text,
      },
      chunk: {
        tenant,
        revision_id: revisionId,
        chunker,
        ordinal,
        id: chunkIdOf(sourceKey, revisionId, chunker, ordinal, contentHash),
        passage_id: passageId,
        start_offset: chunk.start,
        end_offset: chunk.end,
        gap: gapBefore(text, chunk, chunks[ordinal - 1]),
        heading_path: JSON.stringify(chunk.headingPath),
        page: chunk.page,
        clause: chunk.clause,
        section_start: chunk.sectionStart,
        section_end: chunk.sectionEnd,
        section_hash: section.hash,
      },
    }
  })
}

/** Empty for a piece that overlaps the one before: the offsets then say how much to drop. */
function gapBefore(text: string, chunk: Chunk, previous: Chunk | undefined): string | null {
  if (previous?.sectionStart !== chunk.sectionStart) return null
  const between = text.slice(previous.end, Math.max(previous.end, chunk.start))
  return between.trim() === '' ? between : null
}
