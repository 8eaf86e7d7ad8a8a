import { asServed, chunkQuery, type ServedChunk } from '../documents/visibility.js'
import type { VerifiedMatch } from '../verified/gate/consult.js'
import { EvidenceChanged, type PendingAnswer } from './pending-answer.js'

/** From here on, the answer stops if the match is retired or its evidence is no longer served. */
export function dependOnMatch(
  draft: PendingAnswer,
  { id, verified_at, places }: VerifiedMatch,
): void {
  const documents = places.map(({ document }) => document)
  draft.dependOn(documents, { id, verifiedAt: verified_at })
}

/** Gives a verified answer word for word, with any notes below it, and cites its evidence where that stands now. */
export async function answerFromMatch(
  draft: PendingAnswer,
  match: VerifiedMatch,
  notes: readonly string[],
): Promise<void> {
  const { context } = draft
  const chunks = await context.workspace.catalog.read(async (db) => {
    const cited: ServedChunk[] = []
    for (const [at, { document, article }] of match.places.entries()) {
      const rows = await chunkQuery(db, context)
        .where('revision_id', '=', document.revisionId)
        .where('ordinal', '>=', article.firstOrdinal)
        .where('ordinal', '<=', article.lastOrdinal)
        .where('end_offset', '>', article.start + (match.evidence[at]?.cited_offset ?? 0))
        .orderBy('ordinal')
        .limit(1)
        .execute()
      cited.push(...asServed(rows, [document]))
    }
    return cited
  })
  if (chunks.length < match.places.length) throw new EvidenceChanged()
  for (const chunk of chunks) draft.cite(chunk)
  draft.verified = { question: match.question, author: match.author, reviewOn: match.review_on }
  await draft.say(notes.length > 0 ? `${match.answer}\n\n${notes.join('\n')}` : match.answer)
}
