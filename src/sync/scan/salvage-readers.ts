import type { Entry } from '../../connectors/types.js'
import { textFormatOf } from '../../formats/text/text-format.js'
import { NOBODY, ownReaders } from '../../policy/readers.js'
import type { ReaderLists } from '../../policy/types.js'
import { faultOf } from '../../support/errors.js'

/**
 * What the front matter of a text file that has failed says of its readers. The save that broke the
 * file may also have restricted it, and its last good text goes on being served.
 */
export async function salvageReaders(
  { fileName }: Entry,
  bytes: Uint8Array | undefined,
  error: unknown,
): Promise<ReaderLists> {
  if (!textFormatOf(fileName)) return []
  // A file over the size limit is never opened, so it may say anything.
  if (!bytes) return faultOf(error).code === 'FILE_TOO_LARGE' ? NOBODY : []
  const { readFrontMatter } = await import('../../formats/front-matter.js')
  const { readableHead } = await import('../../formats/text/readable-head.js')
  try {
    const head = readableHead(bytes)
    return head ? ownReaders(readFrontMatter(head, fileName)) : NOBODY
  } catch {
    return NOBODY
  }
}
