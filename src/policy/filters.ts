import { canonicalJson } from '../identity/hash.js'
import { keyBy, unique } from '../support/collections.js'
import { UsageError } from '../support/errors.js'
import { parseDay } from './dates.js'
import { foldKey, namesADay, parseNumber, standardField } from './fields.js'
import {
  type FilterSubject,
  isIdKey,
  numberToken,
  type Scalar,
  tokenOf,
  tokensOf,
  valuesOf,
} from './filter-values.js'
import { type Interval, intervalsOf, lookBackDay, measure } from './ranges.js'
import type { Filters, FilterTerm, Range } from './types.js'

const KEYS_MAX = 32
const TERMS_MAX = 1_000
const RANGES_MAX = 32
const TEXT_LENGTH_MAX = 4_096
const OPERATORS = { '>': 'gt', '>=': 'gte', '<': 'lt', '<=': 'lte' } as const

/** Holds when a value has one of the tokens or lies in an interval. */
export interface Condition {
  /** Folded: the key as written, then the standard field that stands in where it is absent. */
  readonly keys: readonly string[]
  readonly tokens: readonly string[]
  readonly intervals: readonly Interval[]
}

export interface CompiledFilters {
  /** Equal for filters that differ only in order or spelling. Relative dates are resolved. */
  readonly key: string
  /** Nothing can match, as with an empty list of terms. */
  readonly impossible: boolean
  readonly conditions: readonly Condition[]
  matches(subject: FilterSubject): boolean
}

/** Reads `KEY=VALUE`, `KEY>=A` and `KEY=A..B`. A lower and an upper bound make one range. */
export function parseFilterFlags(flags: readonly string[]): Filters {
  const byKey = new Map<string, [written: string, terms: FilterTerm[]]>()
  for (const flag of flags) {
    const [, rawKey = '', operator, rawValue = ''] = /^([^=<>]*)([<>]=?|=)(.*)$/s.exec(flag) ?? []
    const [key, value] = [rawKey.trim(), rawValue.trim()]
    if (key === '' || value === '' || key.endsWith('!') || /^[=<>]/.test(value)) {
      throw invalid(`Cannot read the filter "${flag.slice(0, 80)}".`)
    }
    const entry = byKey.get(foldKey(key)) ?? [key, []]
    byKey.set(foldKey(key), entry)
    const terms = entry[1]
    if (operator === '=') {
      terms.push(dottedRange(key, value) ?? value)
      continue
    }
    const bound = OPERATORS[operator as keyof typeof OPERATORS]
    const lacksThisSide = (term: FilterTerm): boolean =>
      typeof term === 'object' && !Object.keys(term).some((name) => name[0] === bound[0])
    const open = terms.find(lacksThisSide)
    if (open) Object.assign(open, { [bound]: value })
    else terms.push({ [bound]: value })
  }
  const filters = Object.fromEntries(byKey.values())
  compileFilters(filters, 0)
  return filters
}

function dottedRange(key: string, value: string): Range | undefined {
  // A Korean date ends in a full stop, so the two dots are the last of their run.
  const [from, to, ...more] = value.split(/\.\.(?!\.)|~/).map((end) => end.trim())
  if (isIdKey(foldKey(key)) || to === undefined || more.length > 0 || !(from || to))
    return undefined
  const range = { ...(from && { gte: from }), ...(to && { lte: to }) }
  return namesADay(key) || intervalsOf(range, 0).length > 0 ? range : undefined
}

/** Validates a caller's filters: any term of a key may match, and every key must. */
export function compileFilters(filters: Filters | undefined, nowMs: number): CompiledFilters {
  if (filters !== undefined && !isPlainObject(filters)) throw invalid('Filters must be an object.')
  const entries = Object.entries(filters ?? {}).filter(([, terms]) => terms !== undefined)
  if (entries.length > KEYS_MAX) throw invalid(`Filters have at most ${KEYS_MAX} keys.`)
  const conditions = inOrder(entries.map(([key, terms]) => conditionOf(key, [terms].flat(), nowMs)))
  const tests = conditions.map(testOf)
  return {
    key: canonicalJson(conditions),
    impossible: conditions.some(({ tokens, intervals }) => tokens.length + intervals.length === 0),
    conditions,
    matches(subject) {
      if (tests.length === 0) return true
      const values = valuesOf(subject)
      return tests.every((test) => test(values))
    },
  }
}

function testOf(condition: Condition): (values: ReadonlyMap<string, Scalar[]>) => boolean {
  const { keys, intervals } = condition
  const tokens = new Set(condition.tokens)
  const admits = (key: string, value: Scalar): boolean => {
    if (tokens.size > 0 && tokensOf(key, value).some((token) => tokens.has(token))) return true
    const found = intervals.length > 0 && measure(value)
    if (!found) return false
    return intervals.some(
      ({ scale, min, max }) => scale === found.scale && min <= found.at && found.at <= max,
    )
  }
  return (values) => {
    const key = keys.find((candidate) => values.has(candidate)) ?? ''
    return values.get(key)?.some((value) => admits(key, value)) ?? false
  }
}

function conditionOf(written: string, terms: readonly unknown[], nowMs: number): Condition {
  const key = foldKey(written)
  const name = `The filter on "${written.slice(0, 80)}"`
  if (key === '') throw invalid('A filter has no key.')
  if (terms.length > TERMS_MAX) throw invalid(`${name} has over ${TERMS_MAX} values.`)
  if (terms.filter(isPlainObject).length > RANGES_MAX) {
    throw invalid(`${name} has over ${RANGES_MAX} ranges.`)
  }

  const tokens: string[] = []
  const intervals: Interval[] = []
  for (const term of terms) {
    if (isScalar(term)) {
      tokens.push(tokenOf(key, term))
      if (isIdKey(key)) continue
      // Digits alone keep their spelling, so that 007 is not 7.
      const number = /[.,]/.test(String(term)) ? parseNumber(term) : undefined
      if (number !== undefined) tokens.push(numberToken(number))
      const day = parseDay(term)
      const period = day ? [] : periodOf(written, String(term), nowMs)
      if (day) tokens.push(tokenOf(key, day))
      else if (period.length === 0 && key === foldKey('updated_at')) {
        throw invalid(`${name} is not a clear date or period: "${String(term).slice(0, 80)}".`)
      }
      intervals.push(...period)
    } else if (isRange(term) && !isIdKey(key)) {
      const readings = intervalsOf(term, nowMs)
      if (readings.length === 0) {
        const shown = JSON.stringify(term).slice(0, 80)
        throw invalid(`${name} has bounds that are not numbers or clear dates: ${shown}.`)
      }
      intervals.push(...readings.filter(({ min, max }) => min <= max))
    } else {
      throw invalid(`${name} has a value that is not short text, a number or a range for this key.`)
    }
  }
  const keys = unique([key, foldKey(standardField(key) ?? key)])
  return { keys, tokens: unique(tokens).sort(), intervals: inOrder(intervals) }
}

/** `last 18 months` under any key, and a year or a month under the name of a date. */
function periodOf(key: string, text: string, nowMs: number): Interval[] {
  const since = lookBackDay(text, nowMs)
  if (since !== undefined) return [{ scale: 'day', min: since, max: Number.MAX_VALUE }]
  if (!namesADay(key)) return []
  return intervalsOf({ gte: text, lte: text }, nowMs).filter(({ scale }) => scale === 'day')
}

function inOrder<T>(items: readonly T[]): T[] {
  return [...keyBy(items, canonicalJson)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, item]) => item)
}

function isPlainObject(value: unknown): value is object {
  return Object.prototype.toString.call(value) === '[object Object]'
}

function isScalar(term: unknown): term is Scalar {
  if (typeof term === 'string') return term.length <= TEXT_LENGTH_MAX
  return typeof term === 'boolean' || Number.isFinite(term)
}

function isRange(term: unknown): term is Range {
  if (!isPlainObject(term)) return false
  const bounds = Object.entries(term).filter(([, bound]) => bound !== undefined)
  const isBound = ([name, bound]: [string, unknown]): boolean =>
    /^[gl]te?$/.test(name) && (isScalar(bound) || bound instanceof Date)
  return bounds.length > 0 && bounds.every(isBound)
}

function invalid(message: string): UsageError {
  return new UsageError('FILTER_INVALID', message, {
    hint: 'Write department=인사, "updated_at>=2025-01-01", version=2..5 or "updated_at=last 18 months".',
  })
}
