// In a text of a line or two, one changed word spoils nearly every shingle. Such texts are found by
// shorter shingles, and compared by how many of their letters differ.
import { posix } from 'node:path'
import {
  type ComparableText,
  editedShare,
  type Shingles,
  shinglesOf,
} from '../../analysis/similarity.js'

/** Two Hangul syllables, or six Latin letters. */
const SHORT_SHINGLE_WEIGHT = 6
/**
 * The share of letters that a small edit may change. Two short rules of one kind differ little too,
 * so the more else links the documents, the more is allowed.
 */
const EDITED_SHARE_MAX = { moved: 0.4, related: 0.25, unlinked: 0.15 }
/** With this many other texts just as near, they are forms that differ in a name or a number. */
const FORMS_MIN = 3

/** What, beside their texts, suggests that one document came from another. */
export type Link = keyof typeof EDITED_SHARE_MAX

/** None for a text that is not short. */
export function shortShinglesOf({ letters = '' }: ComparableText): Shingles {
  return shinglesOf(letters, SHORT_SHINGLE_WEIGHT)
}

/** Whether one file name has all the words of the other, as `pay (1).md` has those of `pay.md`. */
export function isNamedAfter(path: string, original: string): boolean {
  const wordsOf = (one: string): string[] =>
    posix.parse(one.toLowerCase()).name.match(/[\p{L}\p{N}]+/gu) ?? []
  const words = wordsOf(path)
  return wordsOf(original).every((word) => words.includes(word))
}

/** Whether both are short, and `text` is `restricted` with a small edit, and no nearer to an open text. */
export function isShortCopy(
  text: ComparableText,
  restricted: ComparableText,
  link: Link,
  { open, others }: { open: readonly ComparableText[]; others: readonly ComparableText[] } = {
    open: [],
    others: [],
  },
): boolean {
  const edited = editedShare(text, restricted)
  if (edited > EDITED_SHARE_MAX[link]) return false
  if (open.some((one) => editedShare(text, one) <= edited)) return false
  const forms = others.filter((one) => editedShare(text, one) <= EDITED_SHARE_MAX[link])
  const different = new Set([text, restricted, ...forms].map(({ letters }) => letters))
  return link === 'moved' || different.size - 2 < FORMS_MIN
}
