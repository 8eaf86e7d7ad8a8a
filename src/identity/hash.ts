import { hash as digest } from 'node:crypto'
import canonicalize from 'canonicalize'

/** SHA-256 in lower-case hex; text is hashed as UTF-8. */
export function sha256(content: string | Uint8Array): string {
  return digest('sha256', content, 'hex')
}

/** H: SHA-256 of the RFC 8785 form of an array of strings, which is what JSON.stringify writes. */
export function hashOf(...parts: readonly string[]): string {
  return sha256(JSON.stringify(parts))
}

/** The RFC 8785 form of a JSON value: equal values give equal text, whatever their key order. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? 'null'
}
