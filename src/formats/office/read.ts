import type { ParsedDocument } from '../types.js'
import { unknownFormat } from './faults.js'
import type { OfficeLimits } from './limits.js'

export async function readOfficeFile(
  _bytes: Buffer,
  _fileName: string,
  _limits: OfficeLimits,
): Promise<ParsedDocument> {
  throw unknownFormat('a format that has no reader')
}

export const readConverted = readOfficeFile
