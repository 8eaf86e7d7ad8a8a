import { hashOf } from '../identity/hash.js'
import type { Context } from '../support/context.js'
import { JeongbonError } from '../support/errors.js'
import { MEGABYTE } from './limits.js'
import { OfficeParsers } from './sandbox/pool.js'
import type { ParserSettings } from './settings.js'
import { formatNamed, SANDBOXED_VERSION } from './table.js'
import type { ParsedDocument } from './types.js'

export const FILE_BYTES_MAX = 100 * MEGABYTE

interface ParseOptions {
  /** A command that turns the file into Markdown or another format that is read here. */
  readonly converter?: readonly string[]
}

/** The versioned policy under which a file is parsed, or undefined for an unsupported one. */
export function parserPolicy(
  fileName: string,
  { converter }: ParseOptions = {},
): string | undefined {
  if (converter) return `converter/${SANDBOXED_VERSION}/${hashOf(...converter).slice(0, 16)}`
  const format = formatNamed(fileName)
  return format && `${format.name}/${format.input === 'text' ? format.version : SANDBOXED_VERSION}`
}

/** Turns a file of any supported format into blocks. Each parser loads on first use. */
export class Parsers {
  readonly #office: OfficeParsers

  constructor(context: Context, settings: ParserSettings = {}) {
    const { timeoutMs, memoryMegabytes, unpackedMegabytes, processes } = settings
    this.#office = new OfficeParsers(context, {
      timeoutMs,
      memoryBytesMax: memoryMegabytes && memoryMegabytes * MEGABYTE,
      unpackedBytesMax: unpackedMegabytes && unpackedMegabytes * MEGABYTE,
      processesMax: processes,
    })
  }

  async parse(
    bytes: Uint8Array,
    fileName: string,
    options: ParseOptions = {},
    signal?: AbortSignal,
  ): Promise<ParsedDocument> {
    signal?.throwIfAborted()
    if (bytes.byteLength > FILE_BYTES_MAX) {
      throw new JeongbonError(
        'FILE_TOO_LARGE',
        `${fileName} is larger than ${FILE_BYTES_MAX / MEGABYTE} MiB.`,
        { hint: 'Split it into smaller files.' },
      )
    }
    if (options.converter) return this.#office.parse(bytes, fileName, options, signal)
    const format = formatNamed(fileName)
    if (!format) {
      throw new JeongbonError('FORMAT_UNSUPPORTED', `${fileName} is not of a supported format.`, {
        hint: 'Save it as PDF, DOCX, HWPX or Markdown, or name a converter for it.',
      })
    }
    if (format.input !== 'text') return this.#office.parse(bytes, fileName, options, signal)
    const [{ bodyOf }, parse] = await Promise.all([import('./text/text-file.js'), format.load()])
    return parse(bodyOf(bytes, fileName))
  }

  close(): Promise<void> {
    return this.#office.close()
  }
}
