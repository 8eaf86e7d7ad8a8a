import { amountsIn, statesAmount } from '../../analysis/amounts.js'
import { scaled, sortRaised } from '../arrange.js'
import type { Candidate } from '../types.js'

/** Enough to decide between clauses that differ in their amount, not to lift one on another subject. */
const AMOUNT_FACTOR = 1.5
const RANK_MAX = 40

/** Raises the passages that give an amount of the query. Models can hardly tell 30만원 from 30,000,000원. */
export function preferAmounts(
  candidates: readonly Candidate[],
  query: string,
): readonly Candidate[] {
  const amounts = amountsIn(query)
  if (amounts.length === 0) return candidates
  const raised = candidates.map((candidate, at) => {
    const { context, text } = candidate.chunk
    const isStated = at < RANK_MAX && statesAmount(`${context}\n${text}`, amounts)
    return isStated ? scaled(candidate, 'amountFactor', AMOUNT_FACTOR) : candidate
  })
  return sortRaised(raised)
}
