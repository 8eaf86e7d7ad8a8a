import { isUtf8 } from 'node:buffer'
import { createRequire } from 'node:module'
// Node's own decoder corrupts CP949. A byte order mark overrides the encoding that these are given.
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js'

const SAMPLE_LENGTH = 512
const WORD_BEYOND_ASCII = /[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,512}/g
/** A common CP949 syllable. In Windows-1252 it is two signs that end no word, such as `¹æ`. */
const HANGUL_SYLLABLE = /[\xb0-\xc1\xc4-\xc8][\xa1-\xfe](?![A-Za-z])/
/** A byte with no use in Windows-1252, four accents in a row, or one character of UTF-8. */
const NOT_WESTERN =
  /[\x81\x8d\x8f\x90\x9d\xff]|[\xc0-\xfe]{4}|[\xe2-\xed][\x80-\xbf]{2}|\xc3[\xa0-\xbf]/

/**
 * Reads UTF-8, UTF-16 with a byte order mark, CP949 or Windows-1252, or else the encoding that
 * a web page declares. Bytes that fit none of them become U+FFFD.
 */
export function decodeText(bytes: Uint8Array, declared = ''): string {
  if (isUtf8(bytes)) return legacyHookDecode(bytes, 'utf-8')
  const named = normalizeEncoding(declared)
  return legacyHookDecode(bytes, named && !named.startsWith('utf') ? named : detectEncoding(bytes))
}

/** Whether `decodeText` met bytes that it could not read. */
export function hasUndecodable(text: string, bytes: Uint8Array): boolean {
  return text.includes('\uFFFD') && !isUtf8(bytes)
}

/** For text that comes in pieces, or whose markup alone matters: Unicode, by its first bytes. */
export function unicodeDecoder(head: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(head) ?? 'utf-8')
}

function detectEncoding(bytes: Uint8Array): string {
  // Loaded here, because that takes 100 ms and most text is UTF-8.
  const { detect }: typeof import('jschardet') = createRequire(import.meta.url)('jschardet')
  const sample = sampleOf(bytes)
  const { encoding } = detect(sample, { detectEncodings: ['cp949', 'windows-1252'] })
  // One rare syllable, such as 햏, makes the detector rule CP949 out.
  if (encoding === 'CP949' || HANGUL_SYLLABLE.test(sample)) return 'euc-kr'
  // Any bytes are valid Windows-1252, so a damaged file is named that too, and would be garbled
  // silently. Read as UTF-8, it shows its damage and is refused.
  return NOT_WESTERN.test(sample) ? 'utf-8' : 'windows-1252'
}

/** The words that are not ASCII. In a whole English file, the detector overlooks one Korean name. */
function sampleOf(bytes: Uint8Array): string {
  const raw = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1')
  let sample = ''
  for (const [word] of raw.matchAll(WORD_BEYOND_ASCII)) {
    sample += `${word} `
    if (sample.length >= SAMPLE_LENGTH) break
  }
  return sample
}
