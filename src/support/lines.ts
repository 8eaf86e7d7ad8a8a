import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { decodeText, hasUndecodable, unicodeDecoder } from './decode.js'
import { type Fault, JeongbonError, messageOf, UsageError } from './errors.js'

const LINE_BYTES_MAX = 16 * 2 ** 20
const UNPACKED_BYTES_MAX = 2 * 2 ** 30
const NESTING_MAX = 32
const PIECE_BYTES = 2 ** 16

export type JsonLine =
  | { line: number; value: Record<string, unknown> }
  | {
      line: number
      fault: Fault
      /** With `keepsBadText`, the line as far as it could be decoded. It may be restricted text. */
      text?: string
    }

type Bytes = AsyncIterable<Uint8Array>

/**
 * One result for each line that is not blank, from a path or from bytes, gzipped or not.
 * A bad line costs the others nothing. Rejects only when the source itself cannot be read.
 */
export async function* readJsonLines(
  source: string | Uint8Array | Bytes,
  { keepsBadText = false } = {},
): AsyncIterable<JsonLine> {
  let line = 0
  try {
    for await (const bytes of splitLines(recoded(unpacked(piecesOf(source))))) {
      line++
      const result = parseLine(bytes, line)
      if (!result) continue
      yield 'fault' in result && !keepsBadText ? { line, fault: result.fault } : result
    }
  } catch (error) {
    if (error instanceof JeongbonError) throw error
    const cause = `The file cannot be read from line ${line + 1} on (${messageOf(error)}).`
    yield faultAt(line + 1, 'FILE_DAMAGED', `${cause} Export it again, in parts if it is large.`)
  }
}

function parseLine(bytes: Buffer | undefined, line: number): JsonLine | undefined {
  if (!bytes) {
    const limit = `${LINE_BYTES_MAX / 2 ** 20} MiB`
    return faultAt(line, 'LINE_TOO_LONG', `Line ${line} is over ${limit}. Split the record.`)
  }
  const unreadable = (cause: string): JsonLine =>
    faultAt(line, 'LINE_UNREADABLE', `Line ${line} ${cause}. Write one JSON object a line.`, text)

  const text = decodeText(bytes).trim()
  if (text === '') return undefined
  if (hasUndecodable(text, bytes)) return unreadable('is not UTF-8, CP949 or Windows-1252')
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    // The parser's own message quotes the line, which may be restricted text.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1]
    return unreadable(`is not valid JSON${position ? ` at column ${Number(position) + 1}` : ''}`)
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    return unreadable('is not a JSON object')
  }
  if (nestsDeeperThan(value, NESTING_MAX)) {
    return faultAt(
      line,
      'LINE_TOO_DEEP',
      `Line ${line} nests over ${NESTING_MAX} deep. Flatten it.`,
      text,
    )
  }
  return { line, value: value as Record<string, unknown> }
}

function faultAt(line: number, code: Fault['code'], message: string, text?: string): JsonLine {
  return { line, fault: { code, message }, text }
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, levels - 1))
}

async function* piecesOf(source: string | Uint8Array | Bytes): Bytes {
  if (source instanceof Uint8Array) {
    for (let at = 0; at < source.length; at += PIECE_BYTES) {
      yield source.subarray(at, at + PIECE_BYTES)
    }
  } else if (typeof source === 'string') {
    try {
      yield* createReadStream(source)
    } catch (cause) {
      throw new UsageError('FILE_UNREADABLE', `Cannot read ${source} (${messageOf(cause)}).`, {
        hint: 'Give the path of a JSON Lines file that you may read.',
        cause,
      })
    }
  } else {
    yield* source
  }
}

/** At least the first two bytes, and the whole stream with them put back. */
async function peek(bytes: Bytes): Promise<{ head: Buffer; all: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]()
  let head = Buffer.alloc(0)
  while (head.length < 2) {
    const next = await iterator.next()
    if (next.done) break
    head = Buffer.concat([head, next.value])
  }
  async function* all(): Bytes {
    try {
      yield head
      yield* { [Symbol.asyncIterator]: () => iterator }
    } finally {
      await iterator.return?.()
    }
  }
  return { head, all: all() }
}

async function* unpacked(bytes: Bytes): Bytes {
  const { head, all } = await peek(bytes)
  // A failure of either stream surfaces in the loop, so the callback has nothing to do.
  const pieces: Bytes =
    head.toString('hex', 0, 2) === '1f8b' ? pipeline(all, createGunzip(), () => {}) : all
  let total = 0
  for await (const piece of pieces) {
    total += piece.length
    if (total > UNPACKED_BYTES_MAX) throw new Error(`over ${UNPACKED_BYTES_MAX / 2 ** 30} GiB`)
    yield piece
  }
}

/** In UTF-16 a line end is not a byte of its own, so it is recoded before the split. */
async function* recoded(bytes: Bytes): Bytes {
  const { head, all } = await peek(bytes)
  const decoder = unicodeDecoder(head)
  if (decoder.encoding === 'utf-8') return yield* all
  for await (const piece of all) yield Buffer.from(decoder.decode(piece, { stream: true }))
}

/** Yields undefined for a line over the limit, without holding it. Latin-1 carries bytes as is. */
async function* splitLines(bytes: Bytes): AsyncIterable<Buffer | undefined> {
  let pending: string | undefined = ''
  let afterReturn = false
  const extended = (part: string): string | undefined =>
    pending === undefined || pending.length + part.length > LINE_BYTES_MAX
      ? undefined
      : pending + part

  for await (const piece of bytes) {
    const text = Buffer.from(piece.buffer, piece.byteOffset, piece.length).toString('latin1')
    const parts = (afterReturn && text.startsWith('\n') ? text.slice(1) : text).split(/\r\n?|\n/)
    if (text !== '') afterReturn = text.endsWith('\r')
    const unfinished = parts.pop() ?? ''
    for (const part of parts) {
      const whole = extended(part)
      yield whole === undefined ? undefined : Buffer.from(whole, 'latin1')
      pending = ''
    }
    pending = extended(unfinished)
  }
  yield pending === undefined ? undefined : Buffer.from(pending, 'latin1')
}
