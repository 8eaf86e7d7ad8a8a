import { isUtf8 } from 'node:buffer'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'

/** Reads UTF-8, UTF-16 with a byte order mark, or CP949. Node's own decoder corrupts CP949. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'euc-kr')
}
