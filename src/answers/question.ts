import { askedBy } from '../analysis/meaning/asked.js'
import { wordingOf } from '../analysis/meaning/wording.js'
import { checkQuery, QUERY_CHARACTERS_MAX } from '../search/query.js'
import { UsageError } from '../support/errors.js'
import type { Exchange } from './types.js'

const EARLIER_MAX = 3
const SHORT_WORDS_MAX = 4
/** A longer question says enough to be searched for alone. */
const LEANING_WORDS_MAX = 9
const TWO_PART_LENGTH_MAX = 140

const OPENER =
  /^(?:그럼|그러면|그렇다면|그런데|근데|그리고|(?:and|then|also|so|what about|how about|what if)\b)[, ]*/i
const POINTER =
  /(?:^| )(?:그[거건걸게것때중]|이[거건걸게것]|거기|[그이] 경우|그런 경우|그 |해당 )|\b(?:that|those|them|they|it)[?.!]*$|\b(?:does|do|is|are|can) (?:that|those|they)\b/i
/** `병가는요?`, `계약직도?` */
const ELLIPSIS = /[은는도면]요?[?.]*$/
const POLITE_ELLIPSIS = /(?<=[은는도면])요(?=[?.]*$)/
/** Where a second question may start: after a question mark, after -고 or -며, or at "and when". */
const JOINT =
  /(?<=\?) (?:그리고 |또 |(?:and|also),? )?|(?<=[가-힣][고며]),? (?:그리고 |또 )?(?!싶|있|나서|계)|,? 그리고 |,? and (?=(?:how|what|when|where|who|which|is|are|do|does|can)\b)/gi
/** "한도랑 횟수 알려줘" names two things to tell. "거래처랑 밥 먹을 때" names one. */
const PAIR =
  /^(.{2,40}?(?:기간|한도|기한|시간|횟수|금액|[비료금률율날]))(?:이랑|랑|하고|[와과]|,) (.{2,40}?) ((?:각각 )?(?:알려|얼마|언제|몇|며칠|어떻게).*)$/
const EACH = /^(.{2,40}?)(?:이랑|랑|하고|[와과]|,) (.{2,40}?) 각각 (.*)$/
const ASKS =
  /몇|며칠|얼마|언제|누[구가]|어디|뭐|무엇|무슨|어떻게|\?$|\b(?:how|what|when|where|who|which)\b/i

export interface Question {
  readonly text: string
  /** Without an opener such as 그럼. */
  readonly own: string
  /** The earlier questions that it may build on, oldest first. */
  readonly earlier: readonly string[]
  /** Whether it makes no sense without them, so that no verified question can be the same. */
  readonly isDependent: boolean
  /** Whether it names something itself, and does not merely point at what was asked before. */
  readonly hasSubject: boolean
  /** What search is asked. */
  readonly query: string
}

export function readQuestion(asked: string, history: readonly Exchange[] = []): Question {
  const text = checkQuery(asked)
  if (!Array.isArray(history)) {
    throw new UsageError('OPTION_INVALID', 'The history is not a list.', {
      hint: 'Pass the earlier exchanges as [{ question }], oldest first.',
    })
  }
  const earlier: string[] = []
  let later = text
  for (const exchange of history.slice(-EARLIER_MAX).reverse()) {
    const mayLean = isDependent(later) || (later === text && wordCount(later) <= LEANING_WORDS_MAX)
    if (!mayLean || typeof exchange?.question !== 'string') break
    later = checkQuery(exchange.question.slice(-QUERY_CHARACTERS_MAX / EARLIER_MAX))
    earlier.unshift(later)
  }
  return followUp(text, text === '' ? [] : earlier)
}

export function followUp(text: string, earlier: readonly string[]): Question {
  if (earlier.length === 0) {
    return { text, own: text, earlier, isDependent: false, hasSubject: true, query: text }
  }
  const own = ownPart(text)
  // In "물품은 얼마?", "용역은?", "공사는?" the last takes the place of the one before it.
  const kept = earlier.filter((one, at) => at === 0 || !(isElliptical(one) && isElliptical(text)))
  const query = [...kept.map(ownPart), own].reduce(
    (before, next) => `${withoutReplaced(before, next)} ${next}`,
  )
  const hasSubject = !POINTER.test(text)
  return {
    text,
    own,
    earlier,
    isDependent: isDependent(text),
    hasSubject,
    query: query.trim().slice(-QUERY_CHARACTERS_MAX),
  }
}

/** The same question with no conversation before it. */
export function alone({ text, own }: Question): Question {
  return { ...followUp(own, []), text }
}

/** For a question that asks two things, the first as a question and the words of the second. */
export function partsOf({ text, earlier }: Question): [Question, string] | [] {
  // Questions that follow a told situation are about that one matter.
  if (text.length > TWO_PART_LENGTH_MAX || /[다요]\. /.test(text)) return []
  for (const { 0: joint, index } of text.matchAll(JOINT)) {
    const [first, second] = [text.slice(0, index), text.slice(index + joint.length)]
    const asksAgain = askedBy(second).type !== 'other' || ASKS.test(second) || ELLIPSIS.test(second)
    const isAsking = ASKS.test(first) || /, and /i.test(joint)
    if (isAsking && wordCount(first) > 1 && wordCount(second) > 1 && asksAgain) {
      return [followUp(first, earlier), second]
    }
  }
  const [, one, other, asking] = EACH.exec(text) ?? PAIR.exec(text) ?? []
  return one ? [followUp(`${one} ${asking}`, earlier), `${other} ${asking}`] : []
}

function ownPart(text: string): string {
  return text.replace(OPENER, '').replace(POLITE_ELLIPSIS, '')
}

/** An earlier question less what the next one replaces: 서울 by 부산, or 4급 by 5급. */
function withoutReplaced(earlier: string, next: string): string {
  const [before, after] = [wordingOf(earlier), wordingOf(next)]
  const shapeOf = (word: string) =>
    /\d/.test(word)
      ? word.replace(/^[a-z]+-/, '').replace(/[\d.]+|[십백천만억]+원?/g, '0')
      : undefined
  const replaced = [
    ...before.mentions.filter(({ concept }) =>
      after.mentions.some(
        (other) => other.concept.group === concept.group && other.concept !== concept,
      ),
    ),
    ...before.words.filter(
      ({ text }) =>
        shapeOf(text) && after.words.some((word) => shapeOf(word.text) === shapeOf(text)),
    ),
  ]
  if (replaced.length === 0) return earlier
  const isReplaced = (at: number) => replaced.some(({ start, end }) => start <= at && at < end)
  return before.folded
    .replace(/\S+/g, (word, at) =>
      isReplaced(at) && word.length <= 6
        ? ''
        : word.replace(/./g, (letter, place) => (isReplaced(at + place) ? '' : letter)),
    )
    .replace(/ +/g, ' ')
}

function wordCount(text: string): number {
  return text.split(/\s+/).length
}

function isElliptical(text: string): boolean {
  return wordCount(text) <= SHORT_WORDS_MAX && ELLIPSIS.test(text)
}

function isDependent(text: string): boolean {
  return OPENER.test(text) || POINTER.test(text) || isElliptical(text)
}
