import { canonicalText } from '../identity/canonical-text.js'
import type { Metadata, MetadataValue } from '../identity/types.js'
import { JeongbonError } from '../support/errors.js'
import { parseDay } from './dates.js'
import { effectiveField } from './effective.js'
import { foldKey, namesADay, parseNumber, splitList, standardField } from './fields.js'
import { matchingRules } from './globs.js'
import { isReadersKey } from './readers.js'
import type { FieldType, PolicyRules } from './types.js'

const FIELDS_MAX = 256
const CHARACTERS_MAX = 262_144
const NESTING_MAX = 16
const TITLE_LENGTH_MAX = 1_000

/** A field's value, and the keys under which its layer wrote it or something like it. */
interface Field {
  value: MetadataValue
  readonly written: Map<string, MetadataValue>
}

/**
 * A document's metadata: the defaults of its path, then each layer, the later winning.
 * Throws, naming the field, where a field that the settings declare is missing or unreadable.
 */
export function settleMetadata(
  layers: readonly Metadata[],
  settings: PolicyRules,
  path: string,
): { metadata: Metadata; title: string | undefined } {
  const declared = Object.entries(settings.fields ?? {}).map(([name, field]) => ({
    name: name.normalize('NFC'),
    ...(typeof field === 'string' ? { type: field, required: false } : field),
  }))
  const effective = effectiveField(settings)
  const ownNames = [...declared.map(({ name }) => name), ...(effective ? [effective] : [])]
  const ownByFolded = new Map(ownNames.map((name) => [foldKey(name), name]))
  const spelled = (key: string): string => ownByFolded.get(foldKey(key)) ?? key
  const nameOf = (key: string): string => standardField(key) ?? spelled(key)

  const fields = new Map<string, Field>()
  for (const layer of [...matchingRules(settings.defaults, path), ...layers]) {
    for (const [name, field] of fieldsOf(layer, nameOf)) {
      if (!(isBlank(field.value) && fields.has(name))) fields.set(name, field)
    }
  }

  const settled = new Map<string, MetadataValue>()
  for (const [name, { value, written }] of fields) {
    for (const [key, own] of written) settled.set(spelled(key), own)
    settled.set(name, value)
  }
  for (const name of ownNames) {
    const value = settled.get(name) ?? settled.get(nameOf(name))
    if (value !== undefined) settled.set(name, value)
  }
  for (const { name, type, required } of declared) {
    const value = settled.get(name) ?? null
    if (isBlank(value)) {
      if (required) throw missing(name)
    } else if (type) {
      const typed = readAs(type, name, value)
      for (const key of [nameOf(name), ...(fields.get(nameOf(name))?.written.keys() ?? []), name]) {
        if (settled.get(key) === value) settled.set(key, typed)
      }
    }
  }
  const typedNames = new Set(declared.filter(({ type }) => type).map(({ name }) => name))
  for (const [key, value] of settled) {
    if (typedNames.has(key) || !(key === effective || namesADay(key))) continue
    settled.set(key, parseDay(value) ?? value)
  }

  if (settled.size > FIELDS_MAX) throw tooLarge(`has over ${FIELDS_MAX} fields`)
  return { metadata: Object.fromEntries(settled), title: titleOf(settled.get('title')) }
}

function fieldsOf(layer: Metadata, nameOf: (key: string) => string): Map<string, Field> {
  const fields = new Map<string, Field>()
  const budget = { characters: CHARACTERS_MAX }
  // Sorted, so that which of two Korean names fills a field does not depend on their order.
  for (const rawKey of Object.keys(layer).sort()) {
    const key = canonicalText(rawKey).trim()
    if (layer[rawKey] === undefined || key === '' || isReadersKey(key)) continue
    budget.characters -= key.length
    const value = cleaned(layer[rawKey], key, NESTING_MAX, budget)
    const name = nameOf(key)
    const field = fields.get(name) ?? { value, written: new Map() }
    const isOwnName = foldKey(key) === foldKey(name)
    if (isBlank(field.value) || (isOwnName && !isBlank(value))) field.value = value
    if (!isOwnName) field.written.set(key, value)
    fields.set(name, field)
  }
  return fields
}

function cleaned(
  value: unknown,
  key: string,
  levels: number,
  budget: { characters: number },
): MetadataValue {
  budget.characters -= typeof value === 'string' ? value.length + 1 : 1
  if (budget.characters < 0) throw tooLarge(`passes ${CHARACTERS_MAX} characters at "${key}"`)
  if (typeof value === 'string') return canonicalText(value).trim()
  if (typeof value === 'boolean') return value
  if (typeof value === 'number' && Number.isFinite(value)) return value
  if (typeof value === 'number' || typeof value === 'bigint') return String(value)
  if (value instanceof Date) return parseDay(value) ?? null
  if (typeof value !== 'object' || value === null) return null
  if (levels === 0) throw tooLarge(`nests over ${NESTING_MAX} deep in "${key}"`)
  const inner = (item: unknown): MetadataValue => cleaned(item, key, levels - 1, budget)
  if (Array.isArray(value)) return Array.from(value, inner)
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [inner(name), inner(item)]))
}

function isBlank(value: MetadataValue): boolean {
  return value === null || value === '' || (Array.isArray(value) && value.length === 0)
}

const TYPES: Record<
  Exclude<FieldType, 'list'>,
  { read: (value: MetadataValue) => MetadataValue | undefined; example: string }
> = {
  string: { read: (value) => String(value), example: 'plain text' },
  number: { read: declaredNumber, example: 'a number such as 1234.5' },
  date: { read: parseDay, example: 'a day with the year first, such as 2026-03-01' },
  url: {
    read: (value) => (/^https?:/i.test(`${value}`) && URL.canParse(`${value}`) ? value : undefined),
    example: 'an address that starts with https:// or http://',
  },
  boolean: {
    read: (value) => {
      if (/^(?:true|yes|y|1|o|예|네|참)$/i.test(String(value))) return true
      return /^(?:false|no|n|0|x|아니[오요]|거짓)$/i.test(String(value)) ? false : undefined
    },
    example: 'true or false',
  },
}

/** Spreadsheets write 1.2E+03. In a field of no declared type that may be a code. */
function declaredNumber(value: MetadataValue): number | undefined {
  return parseNumber(/^[+-]?\d(?:\.\d+)?e[+-]?\d+$/i.test(`${value}`) ? Number(value) : value)
}

function readAs(type: FieldType, name: string, value: MetadataValue): MetadataValue {
  if (type === 'list') {
    if (typeof value === 'string') return splitList(value)
    return [readAs('string', name, value)].flat()
  }
  const { read, example } = TYPES[type]
  const readOne = (item: MetadataValue): MetadataValue => {
    const typed = typeof item === 'object' ? undefined : read(item)
    if (typed !== undefined) return typed
    const shown = JSON.stringify(item).slice(0, 60)
    throw new JeongbonError('METADATA_INVALID', `"${name}" is ${shown}, not clearly a ${type}.`, {
      hint: `Write ${example}.`,
    })
  }
  return Array.isArray(value) ? value.map(readOne) : readOne(value)
}

function titleOf(value: MetadataValue | undefined): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined
  return String(value).replace(/\s+/g, ' ').slice(0, TITLE_LENGTH_MAX).toWellFormed() || undefined
}

function missing(name: string): JeongbonError {
  return new JeongbonError('METADATA_MISSING', `The required field "${name}" is missing.`, {
    hint: "Add it to the document, its manifest row or the connector's defaults.",
  })
}

function tooLarge(problem: string): JeongbonError {
  return new JeongbonError('METADATA_TOO_LARGE', `The metadata ${problem}.`, {
    hint: 'Keep metadata to short labels, and move the rest into the text.',
  })
}
