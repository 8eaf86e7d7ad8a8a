import type { Entry } from '../../connectors/types.js'
import { misplacedFields } from '../../formats/misplaced-fields.js'
import type { Metadata } from '../../identity/types.js'
import { matchingRules } from '../../policy/globs.js'
import { allOf, NOBODY, ownReaders, ruleReaders } from '../../policy/readers.js'
import { findRestriction, restrictionError } from '../../policy/restrictions.js'
import type { PolicyRules, ReaderLists } from '../../policy/types.js'

interface Closed {
  readonly readers: ReaderLists
  readonly error: unknown
  readonly restated?: ReaderLists | undefined
}

/**
 * Finds a restriction that we would not enforce: one under another key than `readers`, or in a
 * place that is not read. Such a document fails and is closed to everyone.
 */
export function checkRestrictions(
  entry: Entry,
  { bytes, frontMatter }: { bytes: Uint8Array; frontMatter: Metadata },
  settings: PolicyRules,
): Closed | undefined {
  const stated = allOf(entry.readers ?? [], ownReaders(entry.fields), ownReaders(frontMatter))
  const byRules = ruleReaders(settings, entry.path)

  const written = findRestriction(frontMatter, settings, stated)
  if (written) return { readers: NOBODY, error: restrictionError(written) }

  const hasFrontMatter = Object.keys(frontMatter).length > 0
  for (const fields of misplacedFields(bytes, entry.fileName, hasFrontMatter)) {
    const found = findRestriction(fields, settings, stated, { isReadersRead: false })
    if (found) return { readers: NOBODY, error: restrictionError(found, ' in the text') }
  }

  for (const fields of matchingRules(settings.defaults, entry.path)) {
    const found = findRestriction(fields, settings, allOf(stated, byRules))
    if (found)
      return { readers: NOBODY, error: restrictionError(found, " in the connector's defaults") }
  }

  const listed = findRestriction(entry.fields, settings, stated)
  if (listed) {
    const restated = allOf(byRules, stated, [listed.names])
    return { readers: NOBODY, error: restrictionError(listed), restated }
  }

  return undefined
}
