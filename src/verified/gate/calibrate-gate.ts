import { ensureTenant } from '../../catalog/tenants.js'
import type { ReadContext } from '../../documents/read-context.js'
import { UsageError } from '../../support/errors.js'
import { describeGeneration } from '../../sync/index/prepare-generations.js'
import { configuredSettings } from '../../workspace/generation-settings.js'
import { renewGate } from '../vectors.js'
import { type Calibration, calibrate } from './calibrate.js'
import { GUARD_VERSION } from './guard.js'
import { readPairs } from './pairs.js'
import { type GateThresholds, latestThresholds } from './stored-thresholds.js'

/** For the serving embedder; before the first sync, for the configured one. */
export async function calibrateGate(
  { workspace, tenant, generation: serving, signal }: ReadContext,
  bytes: Uint8Array,
): Promise<Calibration & GateThresholds> {
  const pairs = readPairs(bytes)
  const generation =
    serving?.row ??
    (await describeGeneration(workspace, tenant, configuredSettings(workspace.config, undefined)))
  const embedder = await workspace.openGeneration(generation).embedder()
  if (!embedder) {
    throw new UsageError('NO_EMBEDDER', 'There is no embedder to calibrate.', {
      hint: 'Set `embedding` and run `jeongbon generations build`.',
    })
  }
  const { onProgress } = workspace.context
  const calibration = await calibrate(pairs, embedder, {
    ...(onProgress && { onProgress }),
    signal,
  })
  const { top, bottom, same, different } = calibration
  return workspace.catalog.write(tenant, async (db) => {
    await ensureTenant(db, tenant)
    const version = ((await latestThresholds(db, generation).executeTakeFirst())?.version ?? 0) + 1
    await db
      .insertInto('gate_thresholds')
      .values({
        ...{ tenant, embedder: generation.embedder, version, top, bottom },
        guard_version: GUARD_VERSION,
        same_pairs: same.pairs,
        different_pairs: different.pairs,
        created_at: Math.round(workspace.now()),
      })
      .execute()
    await renewGate(db, tenant)
    return { ...calibration, version }
  })
}
