import { canonicalText } from '../identity/canonical-text.js'
import type { Metadata, MetadataValue } from '../identity/types.js'
import { foldKey } from './fields.js'
import { measure } from './ranges.js'

/** What filters look at. */
export interface FilterSubject {
  readonly metadata: Metadata
  readonly connector: string
  readonly document: string
  readonly title: string
}

export type Scalar = string | number | boolean

/** Under these keys a value is an id: it matches only itself, and is never a range. */
export function isIdKey(key: string): boolean {
  return key === 'connector' || key === 'document'
}

/** The subject's values by folded key. Its own three names hide metadata of the same name. */
export function valuesOf(subject: FilterSubject): Map<string, Scalar[]> {
  const values = new Map<string, Scalar[]>()
  for (const [written, value] of Object.entries(subject.metadata)) {
    const key = foldKey(written)
    values.set(key, (values.get(key) ?? []).concat(scalarsOf(value)))
  }
  for (const key of ['connector', 'document', 'title'] as const) values.set(key, [subject[key]])
  return values
}

function scalarsOf(value: MetadataValue): Scalar[] {
  if (Array.isArray(value)) return value.flatMap(scalarsOf)
  return typeof value === 'object' || value === undefined ? [] : [value]
}

/** The same token for equal values: 7 and "7", `HR` and `hr`, two spellings of a day. */
export function tokenOf(key: string, value: Scalar): string {
  if (isIdKey(key)) return `=${String(value).normalize('NFC')}`
  const measured = measure(value)
  if (measured?.scale === 'day') return `@${measured.at}`
  return `=${canonicalText(String(value)).trim().toLowerCase()}`
}

/**
 * A token that only values of type number have: `1.0` finds the number 1, but `1.10` does not find
 * the text "1.1".
 */
export function numberToken(value: number): string {
  return `#${value}`
}

export function tokensOf(key: string, value: Scalar): string[] {
  return typeof value === 'number'
    ? [tokenOf(key, value), numberToken(value)]
    : [tokenOf(key, value)]
}
