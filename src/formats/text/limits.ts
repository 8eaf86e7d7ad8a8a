import { JeongbonError } from '../../support/errors.js'

export const BYTES_MAX = 32 * 2 ** 20
const LINES_MAX = 500_000
/** Of a Markdown text's blocks, or of one paragraph's marks. Each costs about 200 bytes. */
const TOKENS_MAX = 1_000_000

export function checkBytes(bytes: Uint8Array, fileName: string): void {
  if (bytes.length > BYTES_MAX) throw tooLarge(fileName, `${BYTES_MAX / 2 ** 20} MiB of text`)
}

export function checkLines(text: string, name: string): void {
  const lineEnd = /\r\n?|\n/g
  for (let lines = 0; lineEnd.test(text); lines++) {
    if (lines === LINES_MAX) throw tooLarge(name, `${LINES_MAX.toLocaleString('en')} lines`)
  }
}

/** A markdown-it rule that matches nothing. */
export function checkTokens({ tokens }: { readonly tokens: readonly unknown[] }): false {
  if (tokens.length <= TOKENS_MAX) return false
  throw tooLarge('The text', `${TOKENS_MAX.toLocaleString('en')} Markdown marks`)
}

function tooLarge(name: string, limit: string): JeongbonError {
  return new JeongbonError('FILE_TOO_LARGE', `${name} has more than ${limit}.`, {
    hint: 'Split it into smaller documents.',
  })
}
