import type { DraftDocument } from '../structure/draft.js'
import { readText } from '../text/read-text.js'
import { readHtml } from './html.js'

/** A page may declare its encoding in a `<meta>` tag. */
export function readPage(bytes: Buffer): DraftDocument {
  const declared = /<meta[^<>]+charset=["']?([\w-]+)/i.exec(bytes.toString('latin1', 0, 2048))?.[1]
  return readHtml(readText(bytes, 'It', declared))
}
