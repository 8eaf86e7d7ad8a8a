import type { Workspace } from '../workspace/workspace.js'

/** The moments between durable writes, in the order in which a sync passes them. */
export const SYNC_CRASH_POINTS = [
  'sync:begun',
  'sync:tombstoned',
  'sync:observed',
  'intake:claimed',
  'intake:parsed',
  'outbox:claimed',
  'outbox:chunked',
  'outbox:vectors-claimed',
  'outbox:vectors-stored',
  'outbox:indexed',
  'outbox:verified',
  'outbox:activated',
  'outbox:retired',
] as const

export async function crashPoint(
  workspace: Workspace,
  point: (typeof SYNC_CRASH_POINTS)[number],
): Promise<void> {
  await workspace.dependencies.crashPoint(point)
}
