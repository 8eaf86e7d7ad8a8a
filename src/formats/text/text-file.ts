import { splitFrontMatter } from '../front-matter.js'
import type { Block, ParsedDocument } from '../types.js'
import { parseMarkdown } from './markdown.js'
import { readText } from './read-text.js'
import { textFormatOf } from './text-format.js'

export function parseTextFile(bytes: Uint8Array, fileName: string): ParsedDocument {
  const { body } = splitFrontMatter(readText(bytes, fileName), fileName)
  return textFormatOf(fileName)?.name === 'markdown' ? parseMarkdown(body) : parsePlainText(body)
}

function parsePlainText(text: string): ParsedDocument {
  const paragraphs = text.split('\n\n').filter((paragraph) => paragraph.trim())
  return { blocks: paragraphs.map((paragraph): Block => ({ kind: 'paragraph', text: paragraph })) }
}
