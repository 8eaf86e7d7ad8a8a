import { splitFrontMatter } from '../front-matter.js'
import { readText } from './read-text.js'

/** What a text format's parser is given: the canonical text after the front matter. */
export function bodyOf(bytes: Uint8Array, fileName: string): string {
  return splitFrontMatter(readText(bytes, fileName), fileName).body
}
