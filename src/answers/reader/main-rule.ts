import type { Choice, Section } from './choices.js'
import type { Features } from './model.js'

/** Coverages that differ by less than this are equal. */
const AS_WELL = 0.08
const UNNAMED_MAX = 0.1

/**
 * Of a section's sentences that have the question's words equally well, the first states the rule and
 * the rest refine it. If it has every noun and the amount asked for, nothing speaks for the others.
 */
export function markMainRules(
  choices: readonly (Choice & { readonly features: Features })[],
): void {
  const marked = new Set<Section>()
  for (const { section, span, features } of choices) {
    const { alikeBehindInSection = 0, amountMissing = 0, worstUnnamed = 0, wantsAmount } = features
    const isBest = span.kind === 'sentence' && alikeBehindInSection < AS_WELL && amountMissing < 0.2
    const isEarliest = isBest && !marked.has(section)
    features.isEarliest = Number(isEarliest)
    features.isMainRule = Number(isEarliest && wantsAmount === 1 && worstUnnamed < UNNAMED_MAX)
    if (isBest) marked.add(section)
  }
}
