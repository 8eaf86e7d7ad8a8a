import { upsert } from '../../catalog/rows.js'
import type { Database } from '../../catalog/types.js'
import { heldIds } from '../../indexes/held-ids.js'
import type { SearchIndex } from '../../indexes/types.js'
import { DAY_MS } from '../../support/time.js'
import type { OpenGeneration } from '../../workspace/open-generation.js'
import type { Workspace } from '../../workspace/workspace.js'

/*
 * Beside its own index, a generation may have one that holds every revision that is ever in force,
 * each passage with its days. Searches as of a date fill it, so today's never pay for it.
 */

export const DAYS_KEY = 'inforce'

export function dayNumber(day: string): number {
  return Date.parse(day) / DAY_MS
}

export function readHistoryState(db: Database, { tenant, id }: OpenGeneration) {
  return db
    .selectFrom('history_indexes')
    .select(['stamp', 'first_day'])
    .where('tenant', '=', tenant)
    .where('generation', '=', id)
    .executeTakeFirst()
}

export function saveHistoryState(
  db: Database,
  { tenant, id: generation }: OpenGeneration,
  stamp: string,
  first_day: string | null,
): Promise<void> {
  const row = { tenant, generation, stamp, first_day }
  return upsert(db, 'history_indexes', ['tenant', 'generation'], [row])
}

/** Undefined until a search as of a date has first asked for it. */
export async function usedHistoryIndex(
  { catalog }: Workspace,
  generation: OpenGeneration,
): Promise<SearchIndex | undefined> {
  return (await catalog.read((db) => readHistoryState(db, generation))) && generation.historyIndex()
}

/** Removes documents now. Those that still belong return with the next search as of a date. */
export async function removeFromHistory(
  workspace: Workspace,
  generation: OpenGeneration,
  sourceKeys: readonly string[],
  signal: AbortSignal | undefined,
): Promise<void> {
  const index = sourceKeys.length > 0 ? await usedHistoryIndex(workspace, generation) : undefined
  if (!index) return
  await index.remove(await heldIds(index, sourceKeys, signal), signal)
}
