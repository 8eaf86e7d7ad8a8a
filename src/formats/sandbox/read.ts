import { extname } from 'node:path'
import { decodeText, unicodeDecoder } from '../../support/decode.js'
import { Archive, pathsOf } from '../containers/archive.js'
import { streamsOf } from '../containers/compound.js'
import {
  damaged,
  drmProtected,
  legacyFormat,
  noText,
  passwordProtected,
  unknownFormat,
} from '../faults.js'
import { readHwp } from '../hangul/hwp.js'
import { readHwpml } from '../hangul/hwpml.js'
import { readHwpx } from '../hangul/hwpx.js'
import { readHtml } from '../html/html.js'
import type { OfficeLimits } from '../limits.js'
import { readPptx } from '../ooxml/slides/pptx.js'
import { readDocx } from '../ooxml/word/docx.js'
import { type Signature, signatureOf } from '../signature.js'
import type { DraftDocument } from '../structure/draft.js'
import { finish } from '../structure/finish.js'
import { readText } from '../text/read-text.js'
import type { ParsedDocument } from '../types.js'

const LEGACY_STREAMS = [
  ['WordDocument', 'Word 97-2003', 'DOCX'],
  ['Workbook', 'Excel 97-2003', 'XLSX'],
  ['Book', 'Excel 95', 'XLSX'],
  ['PowerPoint Document', 'PowerPoint 97-2003', 'PPTX'],
] as const

/** The bytes decide the format. The name matters only for text, which has no signature. */
export async function readOfficeFile(
  bytes: Buffer,
  fileName: string,
  limits: OfficeLimits,
): Promise<ParsedDocument> {
  const signature = signatureOf(bytes)
  const extension = extname(fileName).toLowerCase()
  // Business systems export web pages and tab-separated text under the names of Word and Excel.
  if (signature === 'html' && /^\.(?:xls|doc|csv|tsv)$/.test(extension)) return readPage(bytes)
  if (signature !== 'html' && signature) return finish(await read(signature, bytes, limits))
  if (/^\.x?html?$/.test(extension)) return readPage(bytes)
  if (/^\.(?:csv|tsv|xls)$/.test(extension)) {
    readText(bytes, 'It')
    const { readCsv } = await import('../csv/csv.js')
    return finish(readCsv(bytes))
  }
  if (bytes.length === 0) throw noText()
  if (signature) throw unknownFormat('a web page')
  throw unknownFormat(
    /[\0\uFFFD]/.test(decodeText(bytes.subarray(0, 4096)).slice(0, -2))
      ? 'unknown binary data'
      : 'plain text',
  )
}

/** A converter may write any format that is read here, or Markdown. */
export async function readConverted(bytes: Buffer, limits: OfficeLimits): Promise<ParsedDocument> {
  const signature = signatureOf(bytes)
  if (signature === 'html' && isWholePage(bytes)) return readPage(bytes)
  if (signature !== 'html' && signature) return finish(await read(signature, bytes, limits))
  const { parseMarkdown } = await import('../text/markdown.js')
  // pdftotext and OCR programs end each page with a form feed.
  const pages = readText(bytes, "The converter's output").split('\f')
  const blocks = pages.flatMap((text, at) =>
    parseMarkdown(text).blocks.map((block) =>
      pages.length > 1 ? { ...block, page: at + 1 } : block,
    ),
  )
  if (blocks.length === 0) throw noText()
  return { blocks }
}

/** Converters' Markdown often opens with a comment or a table, such as `<!-- image -->`. */
function isWholePage(bytes: Buffer): boolean {
  const head = unicodeDecoder(bytes)
    .decode(bytes.subarray(0, 4096))
    .replace(/<!--.*?-->/gs, '')
  return /^\s*<(?:\?xml|!doctype html|html|head|body|meta|title)[\s>]/i.test(head)
}

function readPage(bytes: Buffer): ParsedDocument {
  const declared = /<meta[^<>]+charset=["']?([\w-]+)/i.exec(bytes.toString('latin1', 0, 2048))?.[1]
  return finish(readHtml(readText(bytes, 'It', declared)))
}

async function read(
  signature: Exclude<Signature, 'html'>,
  bytes: Buffer,
  { unpackedBytesMax }: OfficeLimits,
): Promise<DraftDocument> {
  switch (signature) {
    case 'pdf':
      return (await import('../pdf/pdf.js')).readPdf(bytes)
    case 'zip':
      return readArchive(await Archive.open(bytes, unpackedBytesMax))
    case 'compound':
      return readCompound(streamsOf(bytes), unpackedBytesMax)
    case 'hwpml':
      return readHwpml(bytes)
  }
}

async function readArchive(archive: Archive): Promise<DraftDocument> {
  if (archive.has('Contents/section0.xml')) return readHwpx(archive)
  const usual = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml']
  const [main = usual.find((path) => archive.has(path))] = pathsOf(
    await archive.relations(''),
    'officeDocument',
  )
  if (!main)
    throw unknownFormat(archive.has('content.xml') ? 'an OpenDocument file' : 'a ZIP archive')
  if (!archive.has(main)) throw damaged(`its part ${main} is missing`)
  if (main.endsWith('.bin')) throw legacyFormat('Excel binary', 'XLSX')
  if (main.startsWith('ppt/')) return readPptx(archive, main)
  if (main.startsWith('xl/'))
    return (await import('../ooxml/workbook/xlsx.js')).readXlsx(archive, main)
  return readDocx(archive, main)
}

function readCompound(streams: Map<string, Buffer>, unpackedBytesMax: number): DraftDocument {
  if (streams.has('FileHeader')) return readHwp(streams, unpackedBytesMax)
  if ([...streams.keys()].some((path) => /DRM(?:Encrypted|Content|Transform)/.test(path))) {
    throw drmProtected('Microsoft Rights Management')
  }
  if (streams.has('EncryptedPackage')) throw passwordProtected()
  const legacy = LEGACY_STREAMS.find(([stream]) => streams.has(stream))
  throw legacy ? legacyFormat(legacy[1], legacy[2]) : damaged('it holds no document')
}
