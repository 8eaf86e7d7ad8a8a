// Finds what an answer still states although an amendment struck it. It is not enough to look for
// the answer's words in the new text: when 본인 결혼 goes from 5일 to 7일, 부모 사망 may still have
// 5일. So each word and number is traced to the place in the old text that the answer speaks of,
// which is the one with the most of the answer's and the question's words around it.
import { diffArrays } from 'diff'
import { withDigits } from '../../analysis/quantities.js'
import { groupBy, unique } from '../../support/collections.js'
import { type StatedWord, statementsIn } from './statements.js'

/** A comparison costs the square of this. Past it, the whole text counts as rewritten. */
const EDITS_MAX = 2_000
const QUOTE_WEIGHT = 0.25

const YES = /^(?:(?:네|예|응)(?![가-힣])|맞[습아]|그렇[습죠]|(?:yes|yeah|correct|right)\b)/
const NO = /^(?:아니|아뇨|아닙|안 ?[됩돼]|no\b|not\b)/
const OPEN_QUESTION =
  /몇|며칠|얼마|언제|어디|누[구가]|무엇|무슨|뭐|어떤|어느|어떻|왜|^(?:\w+ )?(?:how|what|when|where|which|who|why)\b/

export interface Amendment {
  readonly before: string
  readonly after: string
  /** The words of the old text that the answer cited. */
  readonly quote: string
}

/** The struck words and numbers that the answer states, or says yes to. */
export function struckIn(
  { question, answer }: { readonly question: string; readonly answer: string },
  amendment: Amendment,
): string[] {
  const [before = [], after = []] = [amendment.before, amendment.after].map(statementsIn)
  const { removed, added } = changesOf(before, after)
  const [asked = [], said = [], quoted = []] = [question, answer, amendment.quote].map(statementsIn)
  const [old, now] = [groupBy(before, ({ key }) => key), groupBy(after, ({ key }) => key)]

  function isStruck(word: StatedWord): boolean {
    const weights = new Map([
      ...quoted.map(({ key }) => [key, QUOTE_WEIGHT] as const),
      ...asked.map(({ key }) => [key, 1] as const),
      ...word.around,
    ])
    weights.delete(word.key)
    const placesIn = (text: typeof old) => (text.get(word.key) ?? []).filter(isSameAs(word))
    const bestFit = (places: readonly StatedWord[]) =>
      places.reduce((best, place) => Math.max(best, fitOf(place, weights)), -1)
    const gone = bestFit(placesIn(old).filter((place) => removed.has(place)))
    // Where the answer could mean either of two rows, a number is not given the benefit of the doubt.
    const isUnclear =
      word.quantity && gone === bestFit(placesIn(now).filter((one) => !added.has(one)))
    return gone >= 0 && (gone > bestFit(placesIn(now)) || Boolean(isUnclear))
  }

  const statesNews = said.some((word) => now.has(word.key) && !old.has(word.key))
  const claims = [...said, ...(affirms(question, answer, statesNews) ? asked : [])]
  const known = unique([...old.keys(), ...now.keys()])
  const struck = claims
    .flatMap((word) => readingsOf(word, known))
    .filter((word) => !isDenied(word) && isStruck(word))
  return unique(struck.map(({ text }) => text))
}

/** What the amendment took out and put in. Moving a row or spacing a word anew is neither. */
function changesOf(before: readonly StatedWord[], after: readonly StatedWord[]) {
  const spell = ({ key, quantity }: StatedWord) =>
    key + (quantity?.unit ?? '') + (quantity?.bound ?? '')
  const edits = diffArrays(before.map(spell), after.map(spell), { maxEditLength: EDITS_MAX })
  const changed = (text: readonly StatedWord[], own: 'added' | 'removed') => {
    const marks = edits
      ?.filter((edit) => edit[own] || !(edit.added || edit.removed))
      .flatMap((edit) => edit.value.map(() => edit[own]))
    return text.filter((_, at) => marks?.[at] ?? true)
  }
  const added = changed(after, 'added')
  const place = (one: StatedWord) => spell(one) + [...one.around].sort().join()
  const moved = new Set(after.map(place))
  const unspaced = ({ phrase }: StatedWord) => phrase.replaceAll(' ', '')
  const respaced = new Set(added.map(unspaced))
  const removed = changed(before, 'removed').filter(
    (one) => !moved.has(place(one)) && (one.quantity || !respaced.has(unspaced(one))),
  )
  return { removed: new Set(removed), added: new Set(added) }
}

/** A table's cell has its unit in the heading, and an answer may leave a bound out. */
function isSameAs({ quantity: claimed }: StatedWord): (stated: StatedWord) => boolean {
  const agree = (left?: string, right?: string) => !left || !right || left === right
  return ({ quantity }) =>
    agree(quantity?.unit, claimed?.unit) && agree(quantity?.bound, claimed?.bound)
}

function fitOf({ around }: StatedWord, weights: ReadonlyMap<string, number>): number {
  let fit = 0
  for (const [key, nearness] of around) {
    let weight = weights.get(key) ?? 0
    if (weight === 0 && /^[가-힣]/.test(key)) {
      // 결혼휴가 and 결혼하시면 speak of 결혼.
      for (const [word, own] of weights) if (word.includes(key)) weight = Math.max(weight, own)
    }
    fit += nearness * weight
  }
  return fit
}

/** A Korean word that neither text has may be a compound of words that they do: 대표이사승인. */
function readingsOf(word: StatedWord, known: readonly string[]): StatedWord[] {
  if (!/^[가-힣]/.test(word.key) || known.includes(word.key)) return [word]
  const parts = known.filter((key) => word.key.includes(key))
  return parts
    .filter((key) => !parts.some((longer) => longer !== key && longer.includes(key)))
    .map((key) => ({ ...word, key, text: key }))
}

/** 대표이사가 아니라 본부장, no longer on Wednesdays. */
function isDenied({ phrase, text }: StatedWord): boolean {
  const at = phrase.indexOf(text)
  return (
    at >= 0 &&
    (/^\S{0,2} ?(?:아니|아닌|아닙|말고|대신)/.test(phrase.slice(at + text.length)) ||
      /\b(?:not|no longer|instead of|rather than) (?:(?:on|by|at|in|the) ){0,2}$/.test(
        phrase.slice(0, at),
      ))
  )
}

/** Whether the answer makes the question's own words true: "네" and "가능합니다" do, "아니요" does not. */
function affirms(question: string, answer: string, statesNews: boolean): boolean {
  const reply = withDigits(answer).replace(/^[^\p{L}\d]+/u, '')
  if (YES.test(reply)) return true
  return !OPEN_QUESTION.test(withDigits(question)) && !NO.test(reply) && !statesNews
}
