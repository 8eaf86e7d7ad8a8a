import type { EmbedderIdentity } from '../../identity/types.js'
import { DEFAULT_EMBEDDING } from '../../models/settings.js'

/** Cosines between two questions, both embedded as queries. They hold for one embedder only. */
export interface Thresholds {
  /** From here up, a verified answer is given at once, unless the guard objects. */
  readonly top: number
  /** From here up, it is shown to the generator as a hint. */
  readonly bottom: number
}

/** `bench/gate.ts` derives these from `data/workplace-pairs.tsv`. */
const SHIPPED: Thresholds = { top: 0.881, bottom: 0.881 }
const CALIBRATED_ON = {
  provider: 'local',
  model: DEFAULT_EMBEDDING.model,
  weights: 'd0638e6c9b1f30388df3fd3187951b547c422883',
  pooling: 'cls',
  queryPrefix: '',
} satisfies Partial<EmbedderIdentity>

/** Undefined for any embedder but the default one, which needs `qa calibrate`. */
export function shippedThresholds(identity: EmbedderIdentity): Thresholds | undefined {
  const keys = Object.keys(CALIBRATED_ON) as (keyof typeof CALIBRATED_ON)[]
  return keys.every((key) => identity[key] === CALIBRATED_ON[key]) ? SHIPPED : undefined
}
