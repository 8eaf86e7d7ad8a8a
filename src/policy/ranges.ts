import { DAY_MS } from '../support/time.js'
import { parseDay } from './dates.js'
import { parseNumber } from './fields.js'
import type { Range } from './types.js'

export type Scale = 'number' | 'day'

/** Both ends are included. Days count from 1970-01-01. */
export interface Interval {
  readonly scale: Scale
  readonly min: number
  readonly max: number
}

type Bounds = readonly [first: number, last: number]

/** Where a metadata value lies. Digits alone are a number, even 20260301. */
export function measure(value: unknown): { scale: Scale; at: number } | undefined {
  const number = parseNumber(value)
  if (number !== undefined) return { scale: 'number', at: number }
  const day = parseDay(value)
  return day === undefined ? undefined : { scale: 'day', at: Date.parse(day) / DAY_MS }
}

/** One interval for each scale on which every bound can be read: `2025` is a number and a year. */
export function intervalsOf(range: Range, nowMs: number): Interval[] {
  return (['number', 'day'] as const).flatMap((scale) => {
    let min = -Number.MAX_VALUE
    let max = Number.MAX_VALUE
    const step = scale === 'day' ? (at: number, by: number) => at + by : nextNumber
    for (const [operator, bound] of Object.entries(range)) {
      if (bound === undefined) continue
      const span = scale === 'day' ? daySpan(bound, nowMs) : numberSpan(bound)
      if (!span) return []
      if (operator === 'gte') min = Math.max(min, span[0])
      if (operator === 'gt') min = Math.max(min, step(span[1], 1))
      if (operator === 'lte') max = Math.min(max, span[1])
      if (operator === 'lt') max = Math.min(max, step(span[0], -1))
    }
    return [{ scale, min, max }]
  })
}

const LOOK_BACK = [
  /^(?:the )?(?:last|past) ?(\d{1,4})? ?(day|week|month|year)s?$/,
  /^(\d{1,4}) ?(day|week|month|year)s? ago$/,
  /^(?:최근|지난) ?(\d{1,4}) ?(일|주|개월|달|년)(?:간| ?동안| ?이내)?$/,
  /^(\d{1,4}) ?(일|주|개월|달|년) ?(?:전|이내)$/,
]
const UNIT_DAYS: Record<string, number> = { day: 1, 일: 1, week: 7, 주: 7 }

/** The first day of `last 18 months` or `최근 18개월`, by the UTC calendar. */
export function lookBackDay(text: string, nowMs: number): number | undefined {
  const tidy = text.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, ' ')
  const [, count = '1', unit] = LOOK_BACK.map((form) => form.exec(tidy)).find(Boolean) ?? []
  if (!unit) return undefined
  const days = UNIT_DAYS[unit]
  if (days) return Math.floor(nowMs / DAY_MS) - days * Number(count)
  const now = new Date(nowMs)
  const month = now.getUTCMonth() - Number(count) * (unit === 'year' || unit === '년' ? 12 : 1)
  const [first, last] = monthsSpan(now.getUTCFullYear(), month, 1)
  return Math.min(first + now.getUTCDate() - 1, last)
}

function daySpan(bound: unknown, nowMs: number): Bounds | undefined {
  const day = parseDay(bound)
  const text = String(bound).normalize('NFKC').trim()
  const at = day === undefined ? lookBackDay(text, nowMs) : Date.parse(day) / DAY_MS
  if (at !== undefined) return [at, at]
  const [, year, month] = /^([12]\d{3})(?:년|[-./년] ?(0?[1-9]|1[0-2])[.월]?)?$/.exec(text) ?? []
  if (!year) return undefined
  return month ? monthsSpan(Number(year), Number(month) - 1, 1) : monthsSpan(Number(year), 0, 12)
}

function monthsSpan(year: number, monthIndex: number, months: number): Bounds {
  return [Date.UTC(year, monthIndex) / DAY_MS, Date.UTC(year, monthIndex + months) / DAY_MS - 1]
}

function numberSpan(bound: unknown): Bounds | undefined {
  const number = parseNumber(bound)
  return number === undefined ? undefined : [number, number]
}

/** The neighbouring double, which turns an open end into a closed one. */
function nextNumber(at: number, direction: number): number {
  if (at === 0) return direction * Number.MIN_VALUE
  const double = Float64Array.of(at)
  const bits = new BigInt64Array(double.buffer)
  bits[0] = (bits[0] as bigint) + BigInt(Math.sign(at) * direction)
  return double[0] as number
}
