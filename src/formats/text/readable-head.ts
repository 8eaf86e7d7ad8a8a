import { decodeText, unicodeDecoder } from '../../support/decode.js'

/** Front matter has at most 65,536 characters, of up to four bytes each. */
const HEAD_BYTES = 2 ** 18
const UNREADABLE = /\uFFFD|(?!\s)\p{Cc}/gu
const FRONT_MATTER = /^---\r?\n.*?\n(?:---|\.\.\.)\r?$/ms

/**
 * The start of a text file that cannot be read whole, as clean UTF-8, so that its front matter can
 * still say who may read. Undefined where the damage is inside the front matter itself.
 */
export function readableHead(bytes: Uint8Array): Uint8Array | undefined {
  const head = bytes.subarray(0, HEAD_BYTES)
  // Without its zero bytes, UTF-16 that lacks a byte order mark shows its Latin letters.
  const readings = [unicodeDecoder(head).decode(head), decodeText(head)].map((text) =>
    text.replaceAll('\0', ''),
  )
  const frontMatterOf = (text: string): string => {
    const found = FRONT_MATTER.exec(text)
    return found?.index === 0 ? found[0] : ''
  }
  const text = readings.find((one) => frontMatterOf(one).search(UNREADABLE) < 0)
  if (text === undefined) return undefined
  return Buffer.from(frontMatterOf(text) || text.replace(UNREADABLE, ''))
}
