import { toContent } from '../../../src/formats/content.js'
import { withDefaultLimits } from '../../../src/formats/limits.js'
import { readOfficeFile } from '../../../src/formats/sandbox/read.js'

export const read = (bytes: Buffer | string, fileName: string) =>
  readOfficeFile(Buffer.from(bytes), fileName, withDefaultLimits({}))

export const contentOf = async (bytes: Buffer | string, fileName: string) =>
  toContent((await read(bytes, fileName)).blocks)

/** Each block's text, with `#` for each level of a heading. */
export async function linesOf(bytes: Buffer | string, fileName: string) {
  const { text, spans } = await contentOf(bytes, fileName)
  return spans.map(
    ({ start, end, level }) => (level ? `${'#'.repeat(level)} ` : '') + text.slice(start, end),
  )
}

export async function pagesOf(bytes: Buffer, fileName: string) {
  return (await read(bytes, fileName)).blocks.map((block) => block.page)
}
