import type { Metadata, MetadataValue } from '../../identity/types.js'
import { isReadersKey } from '../../policy/readers.js'
import { findRestriction } from '../../policy/restrictions.js'
import { keyAmong } from '../listing.js'
import type { SalvagedRecord } from '../types.js'

/** A key in any quotes or none, as in `"readers":`, `'readers':` and a text's own front matter. */
const KEY = /(?:^|[{,"']|\\n)\s*([^\s"'{,:\\][^"'{,:\\]{0,40})["']?\s*:\s*/g
const SIMPLE_VALUE = /"[^"]{0,2048}"|\d{1,15}(?=\s*[,}])|\[[^[\]]{0,65536}\]/y
const GARBLED = /\uFFFD/

/**
 * What a record that is not valid JSON still says of its readers, if it names any. A list that
 * cannot be read admits nobody. `nameKeys` are the keys that tell which document it is.
 */
export function salvageRecord(text: string, nameKeys: readonly string[]): SalvagedRecord[] {
  const values = new Map<string, MetadataValue[]>()
  for (const { 0: match, 1: key = '', index } of text.matchAll(KEY)) {
    if (!values.has(key)) values.set(key, [])
    values.get(key)?.push(valueAt(text, index + match.length))
  }
  // Two records that ran together on one line give two names, and either may be meant.
  const names = values.get(keyAmong(Object.fromEntries(values), nameKeys) ?? '') ?? [null]
  const statedFields = [...values].flatMap(([key, lists]) =>
    lists.flatMap((list): Metadata[] => {
      if (isReadersKey(key)) return [{ readers: list ?? [] }]
      return findRestriction({ [key]: list }, {}, []) ? [{ [key]: list }] : []
    }),
  )
  const [name, another] = names
  const isNamed = another === undefined && (typeof name === 'string' || typeof name === 'number')
  return statedFields.map((fields) => ({
    name: isNamed ? String(name).normalize('NFC').trim() : undefined,
    fields,
  }))
}

function valueAt(text: string, at: number): MetadataValue {
  SIMPLE_VALUE.lastIndex = at
  const written = SIMPLE_VALUE.exec(text)?.[0] ?? ''
  try {
    return GARBLED.test(written) ? null : JSON.parse(written)
  } catch {
    return null
  }
}
