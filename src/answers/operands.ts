import { type Operand, spell } from '../analysis/calculation.js'
import { type Quantity, quantitiesIn } from '../analysis/quantities.js'
import type { Finding } from './reader/find.js'
import { isSame, namesIn, type Statement } from './statements.js'

/** Of two figures that the question names alike, one that is this much less likely is no operand. */
const NEAR_BEST = 0.2
const SCALED = /천 ?원|백만 ?원|thousand|million/

/** A model's number, and the statements whose figures give it. */
export interface Calculated {
  readonly claim: Quantity
  readonly formula: string
  readonly statements: readonly Statement[]
}

/** The figures that a calculation may use. One that is a condition, as in "3년 이상", is none. */
export function operandsOf(
  statements: readonly Statement[],
  finding: Finding,
): (readonly [Operand, Statement])[] {
  const all = statements.flatMap((statement) => {
    const { text, label, span, background, quantities } = statement
    const names = namesIn(
      `${statement.heading} / ${label} / ${text}`,
      finding.reading.focus.subject,
    )
    const surroundings = span.row
      ? [`${label} ${text}`, `${label} ${text}`, background]
      : [text, span.text, label, statement.heading]
    return quantities
      .filter(({ bound }) => !bound?.startsWith('>'))
      .map((quantity) => [{ quantity, surroundings, names }, statement] as const)
  })
  const isOutdone = ([operand, { probability }]: (typeof all)[number]) =>
    all.some(
      ([other, statement]) =>
        other.quantity.unit === operand.quantity.unit &&
        operand.names.every((name) => other.names.includes(name)) &&
        probability < statement.probability * NEAR_BEST,
    )
  return all.filter((one) => !isOutdone(one))
}

/** Where a table counts in 천원 and the sentence in 원, the asker would not find its number there. */
export function rescaled(claim: Quantity, evidence: readonly string[]): Calculated | undefined {
  const sources = evidence.flatMap(quantitiesIn).filter((one) => isSame(one, claim))
  const [source] = sources
  if (!source || SCALED.test(claim.text) || !sources.every(({ text }) => SCALED.test(text))) {
    return undefined
  }
  return { claim, formula: spell(source), statements: [] }
}
