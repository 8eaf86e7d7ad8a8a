import { stemmer } from 'stemmer'
import { fold } from '../../analysis/words.js'

/**
 * What the term head reads of a question, as 24-bit hashes. Korean gives runs of two and three
 * syllables, across spaces since people space freely, and each word's first syllable, which is all
 * that 쉬다, 쉴 and 쉬어도 may share. English gives stems and their pairs.
 */
export function fragmentsOf(question: string): number[] {
  const folded = fold(question)
  const fragments = new Set<string>()
  const korean = folded.match(/[가-힣]+/g) ?? []
  for (const word of korean) fragments.add(` ${word.charAt(0)}`).add(` ${word.slice(0, 2)} `)
  const joined = korean.join('')
  for (let at = 0; at < joined.length - 1; at++) {
    fragments.add(joined.slice(at, at + 2)).add(joined.slice(at, at + 3))
  }
  const stems = (folded.match(/[a-z]+/g) ?? []).map((word) => stemmer(word))
  for (const [at, stem] of stems.entries())
    fragments.add(stem).add(`${stems[at - 1] ?? ''} ${stem}`)
  return Array.from(fragments, hash)
}

/** FNV-1a, folded to what a 32-bit float holds exactly. */
function hash(text: string): number {
  let value = 0x811c9dc5
  for (let at = 0; at < text.length; at++)
    value = Math.imul(value ^ text.charCodeAt(at), 0x01000193)
  return ((value >>> 24) ^ value) & 0xffffff
}
