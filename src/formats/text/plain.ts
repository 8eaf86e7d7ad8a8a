import type { Block, ParsedDocument } from '../types.js'

export function parsePlainText(text: string): ParsedDocument {
  const paragraphs = text.split('\n\n').filter((paragraph) => paragraph.trim())
  return { blocks: paragraphs.map((paragraph): Block => ({ kind: 'paragraph', text: paragraph })) }
}
