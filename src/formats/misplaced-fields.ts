import type { Metadata } from '../identity/types.js'
import { decodeText } from '../support/decode.js'
import { textFormatOf } from './table.js'

const HEAD_BYTES = 65_536
/** Past this many lines of prose, `key: value` is part of the text. */
const PROSE_LINES_MAX = 3

const FRONT_MATTER = /^---[^\n]*\n.*?\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s
const CODE_ELEMENT = /<(script|style|pre|code|textarea)\b.*?(?:<\/\1>|$)/gis
const CODE_FENCE = /^(?:```|~~~)/
const RULE = /^(?:-{2,}|\+{3}|[–—][-–—]*)(?:ya?ml)?$/
const PAIR = /^["']?([\p{L}_][\p{L}\p{N}_ .-]{0,40}?)["']?\s*[:：=](.*)$/u
const META = /<meta\b[^<>]{0,2000}>/gi

/**
 * What looks like front matter where none is read: after a comment, a heading or other front
 * matter, inside a comment, or in a web page and its meta elements. Each field comes alone, with
 * its value as text. They serve only to notice a restriction that would otherwise be overlooked.
 */
export function misplacedFields(
  bytes: Uint8Array,
  fileName: string,
  hasFrontMatter: boolean,
): Metadata[] {
  const isPage = /\.x?html?$/i.test(fileName)
  if (!isPage && !textFormatOf(fileName)) return []
  const head = decodeText(headOf(bytes)).replace(/\r\n?/g, '\n')
  const body = (hasFrontMatter ? head.replace(FRONT_MATTER, '') : head).replace(CODE_ELEMENT, '')
  return isPage ? [...metaFields(body), ...leadingFields(withoutTags(body))] : leadingFields(body)
}

/** Cut before a space, a digit or a mark, which is never the second half of a character. */
function headOf(bytes: Uint8Array): Uint8Array {
  let end = HEAD_BYTES
  while (end > 0 && (bytes[end] ?? 0) > 0x40) end--
  return bytes.subarray(0, end)
}

function metaFields(page: string): Metadata[] {
  return [...page.matchAll(META)].map(([tag]) => {
    const attribute = (name: string): string =>
      new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s>]*))`, 'i')
        .exec(tag)
        ?.slice(1)
        .join('') ?? ''
    return { [attribute('name')]: attribute('content') }
  })
}

/** Titles become headings, and rules dashes, as in Markdown. Comments stay. */
function withoutTags(page: string): string {
  return page
    .replace(/<(?:title|h[1-6])\b[^<>]*>/gi, '\n# ')
    .replace(/<hr\b[^<>]*>/gi, '\n---\n')
    .replace(/<(?:[/?]?[a-z]|!doctype)[^<>]*>/gi, '\n')
}

function leadingFields(text: string): Metadata[] {
  const fields: Metadata[] = []
  let [isCode, isComment, isAfterRule] = [false, false, false]
  let proseLines = 0
  for (const piece of text.split(/\n|(<!--|-->|\{\/\*|\*\/\})/)) {
    const line = piece?.trim()
    if (!line) continue
    if (CODE_FENCE.test(line)) isCode = !isCode
    if (isCode) continue
    const [, key, value = ''] = PAIR.exec(line) ?? []
    if (line === '<!--' || line === '{/*') isComment = true
    else if (line === '-->' || line === '*/}') isComment = false
    else if (RULE.test(line)) isAfterRule = true
    else if (key) {
      // Without its dashes, only what no sentence looks like counts as a field.
      const isPlainlyAField = key === 'readers' || /^\s*\[[^\]]*\]$/.test(value)
      if (isAfterRule || isComment || isPlainlyAField) fields.push({ [key]: value.trim() })
    } else if (!isComment && !line.startsWith('- ')) {
      // YAML has comments with one #. A deeper heading is the text's.
      if (!line.startsWith('# ')) isAfterRule = false
      if (!/^(?:#|import )/.test(line) && ++proseLines > PROSE_LINES_MAX) break
    }
  }
  return fields
}
