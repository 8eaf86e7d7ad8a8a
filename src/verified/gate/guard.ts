import { foldTyping, normaliseQuestion } from '../../analysis/normalise.js'
import { disagreement, type Setting } from './agreement.js'
import { readEnglish } from './english.js'
import { readKorean } from './korean/read.js'
import { isRestatement } from './korean/restatement.js'
import { asksAnotherPart } from './korean/roles.js'
import { doubt } from './links.js'
import { rearrangement } from './order.js'
import type { ParsedQuestion, Term, TermPair, WordReading } from './terms.js'

/** Raise it whenever `objection` changes its verdicts. */
export const GUARD_VERSION = 'guard/4'

export const QUESTION_CHARACTERS_MAX = 300
const HANGUL = /[가-힣]/

/**
 * Why two questions may need different answers, or undefined if they differ only in spacing,
 * particles, politeness, harmless order and, in an open Korean question, light words. Whatever it
 * cannot explain is an objection.
 */
export function objection(asked: string, verified: string): string | undefined {
  const [left = '', right = ''] = [asked, verified].map(foldTyping)
  if (normaliseQuestion(left) === normaliseQuestion(right)) return undefined
  if (Math.max(left.length, right.length) > QUESTION_CHARACTERS_MAX) {
    return `A question is over ${QUESTION_CHARACTERS_MAX} characters, too long to compare.`
  }
  if (!HANGUL.test(left + right)) return compare(readEnglish(left), readEnglish(right))
  if (unspaced(left) === unspaced(right)) return undefined
  const [own, other] = readKorean(left, right)
  const reason = compare(own, other)
  return reason && nameAlike(own.parties, other.parties) && isRestatement(own, other)
    ? undefined
    : reason
}

function unspaced(text: string): string {
  return normaliseQuestion(text).replace(/(?<=[가-힣]) | (?=[가-힣])/g, '')
}

function compare(left: ParsedQuestion, right: ParsedQuestion): string | undefined {
  const isChoice = left.isChoice && right.isChoice
  const asksValue = [left, right].some(({ terms }) =>
    terms.some(({ asks, text }) => asks || text === '몇'),
  )
  const setting = { asksValue, isChoice }
  const stated = (question: ParsedQuestion) => question.terms.filter(({ asks }) => !asks)
  if (stated(left).every(({ readings }) => !readings[0]?.stem)) return 'A question has no subject.'

  if (!nameAlike(left.parties, right.parties)) return 'The questions are about different people.'

  const matches = align(stated(left), stated(right), setting)
  if (typeof matches === 'string') return matches
  const rearranged = rearrangement(matches, isChoice)
  if (rearranged) return rearranged
  if (left.isChoice !== right.isChoice) return 'Only one question offers a choice.'
  return askAlike(left, right, setting) ? undefined : 'The questions ask for different things.'
}

/** One question may leave out whom it means, but the two may not name different ones. */
export function nameAlike(left: readonly string[], right: readonly string[]): boolean {
  return left.every((one) => right.includes(one)) || right.every((one) => left.includes(one))
}

/** Pairs every term with one of the other question. Only alternatives may repeat a word. */
function align(
  left: readonly Term[],
  right: readonly Term[],
  setting: Setting,
): TermPair[] | string {
  const matches: TermPair[] = []
  const taken = new Set<number>()
  for (const [at, term] of left.entries()) {
    const found = counterpart(term, right, setting, (place) => !taken.has(place))
    if (typeof found !== 'string') {
      taken.add(found.at)
      const [own, other] = found.readings
      matches.push({
        text: term.text,
        sides: [
          { ...own, at },
          { ...other, at: found.at },
        ],
      })
    } else if (!setting.isChoice || typeof counterpart(term, right, setting) === 'string') {
      return found
    }
  }
  for (const [at, term] of right.entries()) {
    if (taken.has(at)) continue
    const found = counterpart(term, setting.isChoice ? left : [], setting)
    if (typeof found === 'string') return found
  }
  return matches
}

/** The first of `others` that means the same, by the shortest stem that they share; or why none does. */
function counterpart(
  term: Term,
  others: readonly Term[],
  setting: Setting,
  isFree: (at: number) => boolean = () => true,
): { at: number; readings: [WordReading, WordReading] } | string {
  let reason = `"${term.text}" is in only one of the questions.`
  for (const [at, other] of others.entries()) {
    if (!isFree(at)) continue
    let best: [WordReading, WordReading] | undefined
    for (const own of term.readings) {
      for (const reading of other.readings) {
        if (own.stem !== reading.stem || (own.weak && reading.weak)) continue
        const kind = disagreement(own, reading, setting)
        if (kind) reason = `The questions differ in ${kind} at "${term.text}".`
        else if (!best || doubt(own, reading) <= doubt(...best)) best = [own, reading]
      }
    }
    if (best) return { at, readings: best }
  }
  return reason
}

function askAlike(left: ParsedQuestion, right: ParsedQuestion, setting: Setting): boolean {
  const [own = [], other = []] = [left, right].map(({ terms }) =>
    terms.filter(({ asks }) => asks && !(setting.isChoice && asks === 'what')),
  )
  if (own.length > 0 && other.length > 0) {
    const matches = align(own, other, setting)
    return typeof matches !== 'string' && !matches.some(asksAnotherPart)
  }
  const [only, ...more] = [...own, ...other]
  if (setting.isChoice) return !only || /when|where|who/.test(only.asks ?? '')
  if (!only) return left.implies.length > 0 === right.implies.length > 0
  const isPlain = only.readings.every(
    ({ past, role }) => !past && role !== 'until' && role !== 'from',
  )
  const { implies } = own.length > 0 ? right : left
  return more.length === 0 && isPlain && implies.includes(only.asks ?? '')
}
