import { extname } from 'node:path'
import { hashOf } from '../../identity/hash.js'

export type { OfficeLimits } from '../limits.js'
export { OfficeParsers } from './pool.js'

/** Raise it whenever a reader's output changes. It is shared because names do not decide formats. */
const READERS_VERSION = 1

const EXTENSIONS: Readonly<Record<string, readonly string[]>> = {
  pdf: ['.pdf'],
  hangul: ['.hwp', '.hwpx'],
  word: ['.docx', '.docm', '.doc'],
  slides: ['.pptx', '.pptm', '.ppsx', '.ppt'],
  workbook: ['.xlsx', '.xlsm', '.xls'],
  csv: ['.csv', '.tsv'],
  html: ['.html', '.htm', '.xhtml'],
}

/** The parser's part of a revision's policy, or undefined for a file that is not read here. */
export function officePolicy(
  fileName: string,
  { converter }: { converter?: readonly string[] | undefined },
): string | undefined {
  if (converter) return `converter/${READERS_VERSION}/${hashOf(...converter).slice(0, 16)}`
  const extension = extname(fileName).toLowerCase()
  const family = Object.keys(EXTENSIONS).find((name) => EXTENSIONS[name]?.includes(extension))
  return family && `${family}/${READERS_VERSION}`
}
