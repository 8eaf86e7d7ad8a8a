import type { Metadata, MetadataValue } from '../identity/types.js'
import { parseDay } from './dates.js'
import { foldKey } from './fields.js'

/** Where a connector names no field, the first of these that holds a clear day counts. */
const DEFAULT_FIELDS = ['시행일', '시행일자', 'effective', 'effective_date']

interface EffectiveRule {
  readonly effective?: string | undefined
}

/** The field that a connector names as its date of effect. `none` names no field. */
export function effectiveField({ effective }: EffectiveRule): string | undefined {
  return effective?.toLowerCase() === 'none' ? undefined : effective?.normalize('NFC')
}

/** The day on which a revision comes into force; null for "from its activation". */
export function effectiveDayOf(metadata: Metadata, rule: EffectiveRule): string | null {
  const fields = rule.effective === undefined ? DEFAULT_FIELDS : (effectiveField(rule) ?? [])
  const valuesOf = (field: string): (MetadataValue | undefined)[] =>
    Object.keys(metadata)
      .filter((key) => foldKey(key) === foldKey(field))
      .sort()
      .map((key) => metadata[key])
  return [fields].flat().flatMap(valuesOf).map(parseDay).find(Boolean) ?? null
}
