import { type Quantity, quantitiesIn } from '../../analysis/quantities.js'

const HOLDS: Readonly<Record<string, (value: number, bound: number) => boolean>> = {
  '>=': (value, bound) => value >= bound,
  '>': (value, bound) => value > bound,
  '<=': (value, bound) => value <= bound,
  '<': (value, bound) => value < bound,
}

/**
 * 1 if an amount of the question is within the range that a text states, such as "80만원 초과 700만원
 * 이하", and -1 if it is outside. 0 where the text has no range in that unit.
 */
export function rangeFit(text: string, amounts: readonly Quantity[]): number {
  if (amounts.length === 0) return 0
  const bounds = quantitiesIn(text).filter(({ bound }) => bound !== undefined)
  for (const { value, unit } of amounts) {
    // People leave out the 원 of 120만원.
    const own = bounds.filter((one) => one.unit === (unit ?? (value >= 10_000 ? 'won' : '')))
    if (own.length > 0)
      return own.every((one) => HOLDS[one.bound ?? '']?.(value, one.value)) ? 1 : -1
  }
  return 0
}
