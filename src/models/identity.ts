import type { EmbedderIdentity } from '../identity/types.js'
import { JeongbonError } from '../support/errors.js'

/** Refuses an embedder whose vectors would not be comparable with those already stored. */
export function assertPinned(identity: EmbedderIdentity, pinned: EmbedderIdentity | undefined) {
  if (!pinned) return
  const differences = (Object.keys(identity) as (keyof EmbedderIdentity)[])
    .filter((key) => pinned[key] !== null && pinned[key] !== identity[key])
    .map((key) => `${key} is ${JSON.stringify(identity[key])}, not ${JSON.stringify(pinned[key])}`)
  if (differences.length > 0) throw mismatch(differences.join('; '))
}

export function mismatch(difference: string): JeongbonError {
  return new JeongbonError(
    'EMBEDDER_MISMATCH',
    `The embedder is not the one that made the stored vectors: ${difference}.`,
    { hint: 'Restore the earlier model and settings, or build a new generation with these.' },
  )
}

export function passageTooLong({ model, tokensMax }: EmbedderIdentity): JeongbonError {
  return new JeongbonError(
    'EMBEDDER_FAILED',
    `A passage is longer than the ${tokensMax} tokens that ${model} reads.`,
    { hint: 'Cut it into shorter passages, or raise embedding.tokensMax.' },
  )
}
