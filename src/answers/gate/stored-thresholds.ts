import type { GenerationRow } from '../../catalog/tables.js'
import { ensureTenant } from '../../catalog/tenants.js'
import type { Database } from '../../catalog/types.js'
import { UsageError } from '../../errors.js'
import type { Scope } from '../../search/scope.js'
import { wantedSettings } from '../../workspace/generation-settings.js'
import { describeGeneration } from '../../workspace/generations.js'
import { renewGate } from '../verified/vectors.js'
import { type Calibration, calibrate } from './calibrate.js'
import { GUARD_VERSION } from './guard.js'
import { readPairs } from './pairs.js'
import { shippedThresholds, type Thresholds } from './thresholds.js'

export interface GateThresholds extends Thresholds {
  /** 0 for those that ship with the default embedder; each calibration adds one. */
  readonly version: number
}

function latest(db: Database, { tenant, embedder }: GenerationRow) {
  return db
    .selectFrom('gate_thresholds')
    .select(['top', 'bottom', 'version'])
    .where('tenant', '=', tenant)
    .where('embedder', '=', embedder)
    .orderBy('version', 'desc')
    .limit(1)
}

/** Undefined for an embedder that has not been calibrated with this guard. */
export async function readThresholds(
  db: Database,
  generation: GenerationRow,
): Promise<GateThresholds | undefined> {
  const own = latest(db, generation).where('guard_version', '=', GUARD_VERSION)
  const identity = generation.embedder_identity
  const shipped = identity ? shippedThresholds(JSON.parse(identity)) : undefined
  return (await own.executeTakeFirst()) ?? (shipped && { ...shipped, version: 0 })
}

/** For the serving embedder; before the first sync, for the configured one. */
export async function calibrateGate(
  { workspace, tenant, engine: serving, signal }: Scope,
  bytes: Uint8Array,
): Promise<Calibration & GateThresholds> {
  const pairs = readPairs(bytes)
  const generation =
    serving?.generation ??
    (await describeGeneration(workspace, tenant, wantedSettings(workspace.config, undefined)))
  const embedder = await workspace.engine(generation).embedder()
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
    const version = ((await latest(db, generation).executeTakeFirst())?.version ?? 0) + 1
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
