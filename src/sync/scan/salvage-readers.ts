import type { Entry } from '../../connectors/types.js'
import { textFormatOf } from '../../formats/table.js'
import { NOBODY, ownReaders } from '../../policy/readers.js'
import type { PolicyRules, ReaderLists } from '../../policy/types.js'
import { faultOf } from '../../support/errors.js'

/**
 * What the front matter of a text file that has failed says of its readers. The save that broke the
 * file may also have restricted it, and its last good text goes on being served.
 */
export async function salvageReaders(
  entry: Entry,
  bytes: Uint8Array | undefined,
  error: unknown,
  settings: PolicyRules,
): Promise<ReaderLists> {
  const { fileName } = entry
  if (!textFormatOf(fileName)) return []
  // A file over the size limit is never opened, so it may say anything.
  if (!bytes) return faultOf(error).code === 'FILE_TOO_LARGE' ? NOBODY : []
  const { readFrontMatter } = await import('../../formats/front-matter.js')
  const { readableHead } = await import('../../formats/text/readable-head.js')
  const { checkRestrictions } = await import('./check-restrictions.js')
  try {
    const head = readableHead(bytes)
    if (!head) return NOBODY
    const frontMatter = readFrontMatter(head, fileName)
    const closed = checkRestrictions(entry, { bytes: head, frontMatter }, settings)
    return closed ? NOBODY : ownReaders(frontMatter)
  } catch {
    return NOBODY
  }
}
