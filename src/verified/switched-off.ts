import type { Database } from '../catalog/types.js'
import { articleHashesOf } from '../documents/articles.js'
import { sha256 } from '../identity/hash.js'
import type { Foreseen } from '../sync/dry-run.js'
import type { SwitchedOff } from '../sync/report.js'
import type { Workspace } from '../workspace/workspace.js'
import {
  lineagesOf,
  operatorContext,
  placeOf,
  readAnswers,
  readPresent,
  type ServedArticle,
  type Stored,
  stateOf,
} from './evidence.js'

/** Tells which of the answers that are live now a sync switches off, or a dry run would. */
export async function watchLiveAnswers(workspace: Workspace, tenant: string) {
  const { catalog } = workspace
  const context = await operatorContext(workspace, tenant)
  const { answers, present } = await catalog.read((db) => readAnswers(db, context))
  const live = answers.filter((answer) => stateOf(present, answer) === 'live')
  const cited = new Set([...present.values()].flat().map(({ document }) => document.sourceKey))
  /** The articles that a cited document would have; null if it would be deleted. */
  const foreseen = new Map<string, Set<string> | null>()
  const arrivingTexts = new Set<string>()

  const lost = (isLost: (row: Stored['evidence'][number], place: ServedArticle) => boolean) =>
    live.flatMap(({ id, question, evidence }): SwitchedOff[] => {
      for (const row of evidence) {
        const place = placeOf(present, row) as ServedArticle
        if (!isLost(row, place)) continue
        return [{ id, question, document: place.document.document, heading: row.heading }]
      }
      return []
    })

  return {
    foresee({ sourceKey, content }: Foreseen): void {
      if (cited.has(sourceKey)) foreseen.set(sourceKey, content && articleHashesOf(content))
      else if (content) arrivingTexts.add(sha256(content.text))
    },

    async foreseenOff(): Promise<SwitchedOff[]> {
      const moving = await catalog.read((db) => revisionsWithText(db, tenant, [...arrivingTexts]))
      return lost(({ article_hash }, { document }) => {
        const articles = foreseen.get(document.sourceKey)
        if (articles === null) return !moving.has(document.revisionId)
        return articles !== undefined && !articles.has(article_hash)
      })
    },

    async switchedOff(): Promise<SwitchedOff[]> {
      const later = await operatorContext(workspace, tenant)
      if (later.epoch === context.epoch) return []
      const now = await catalog.read((db) => readPresent(db, later, lineagesOf(live)))
      return lost((row) => !placeOf(now, row))
    },
  }
}

async function revisionsWithText(db: Database, tenant: string, textHashes: readonly string[]) {
  const rows = await db
    .selectFrom('revisions')
    .select('id')
    .where('tenant', '=', tenant)
    .where('text_hash', 'in', textHashes)
    .execute()
  return new Set(rows.map(({ id }) => id))
}
