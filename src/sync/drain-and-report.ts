import type { Database } from '../catalog/types.js'
import type { Workspace } from '../workspace/workspace.js'
import { drainWithEditions } from './editions.js'
import { emptyTally, type Tally } from './index/batch.js'
import { pendingIn } from './queue/drain.js'
import type { WorkScope } from './queue/queues.js'

/**
 * Works on the queues until `scope` has nothing pending, then reads the outcome in the snapshot
 * that showed them empty. Otherwise another process could set a failed row back to pending between
 * the two, and we would see no failure and report a success.
 */
export async function drainAndReport<T extends object>(
  workspace: Workspace,
  scope: WorkScope,
  connector: string,
  signal: AbortSignal | undefined,
  readOutcome: (db: Database, tally: Tally) => Promise<T>,
): Promise<T> {
  const tally = emptyTally()
  for (;;) {
    await drainWithEditions(workspace, scope, connector, { wait: true, tally, signal })
    const outcome = await workspace.catalog.read(async (db) => {
      const { intake, outbox } = await pendingIn(db, scope)
      return intake || outbox ? undefined : readOutcome(db, tally)
    })
    if (outcome) return outcome
  }
}
