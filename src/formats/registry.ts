import type { Context } from '../support/context.js'
import { JeongbonError } from '../support/errors.js'
import { MEGABYTE } from './limits.js'
import { OfficeParsers, officePolicy } from './sandbox/index.js'
import type { ParserSettings } from './settings.js'
import { textFormatOf } from './text/text-format.js'
import type { ParsedDocument } from './types.js'

export const FILE_BYTES_MAX = 100 * MEGABYTE

interface ParseOptions {
  /** A command that turns the file into Markdown or another format that is read here. */
  readonly converter?: readonly string[]
}

/** The versioned policy under which a file is parsed, or undefined for an unsupported one. */
export function parserPolicy(fileName: string, options: ParseOptions = {}): string | undefined {
  return officePolicy(fileName, options) ?? textFormatOf(fileName)?.policy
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
    if (officePolicy(fileName, options)) return this.#office.parse(bytes, fileName, options, signal)
    if (!textFormatOf(fileName)) {
      throw new JeongbonError('FORMAT_UNSUPPORTED', `${fileName} is not of a supported format.`, {
        hint: 'Save it as PDF, DOCX, HWPX or Markdown, or name a converter for it.',
      })
    }
    const { parseTextFile } = await import('./text/text-file.js')
    return parseTextFile(bytes, fileName)
  }

  close(): Promise<void> {
    return this.#office.close()
  }
}
