import type { GenerationRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import { GUARD_VERSION } from './guard.js'
import { shippedThresholds, type Thresholds } from './thresholds.js'

export interface GateThresholds extends Thresholds {
  /** 0 for those that ship with the default embedder; each calibration adds one. */
  readonly version: number
}

export function latestThresholds(db: Database, { tenant, embedder }: GenerationRow) {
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
  const own = latestThresholds(db, generation).where('guard_version', '=', GUARD_VERSION)
  const identity = generation.embedder_identity
  const shipped = identity ? shippedThresholds(JSON.parse(identity)) : undefined
  return (await own.executeTakeFirst()) ?? (shipped && { ...shipped, version: 0 })
}
