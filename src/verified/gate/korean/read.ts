import {
  type Grammar,
  type ParsedQuestion,
  plainTerm,
  type Term,
  type WordReading,
} from '../terms.js'
import { tokensOf } from '../tokens.js'
import { joinWords, splitAlike } from './spacing.js'
import { inPlainWording, partiesIn } from './wording.js'

const QUESTION_WORDS = new Map(
  Object.entries({
    what: '뭐 무엇 무슨 어떤 어느',
    when: '언제',
    where: '어디',
    who: '누구',
    why: '왜 이유',
    how: '어떻게 방법',
    amount: '얼마 얼마나',
  }).flatMap(([asks, words]) => words.split(' ').map((word) => [word, asks] as const)),
)

/** Nouns that say by themselves what is asked about them. */
const IMPLIED: readonly (readonly [RegExp, string])[] = [
  [/(?:한도|금액|비용|요금|가격|단가|[율률량]|상한|하한|기간|온도|기온|습도|일수|횟수)$/, 'amount'],
  [/(?:기한|날짜|일자|시기|시점|일정|기간|시간|..[일날]|^[일날])$/, 'when'],
  [/(?:담당자|책임자|대상자?|권자|사람)$/, 'who'],
  [/^법$/, 'how'],
  [/(?:위치|장소|주소)$/, 'where'],
]

const AND = '[가-힣](?:[와과랑,]|하고|거나)'
/** 연차와 병가 중, 연차랑 병가랑 뭐가 더, 연차와 병가를 비교하면, 뭐가 길어? 연차? 병가? */
const LISTS_ALTERNATIVES = new RegExp(
  `${AND} [^?]{1,30}?(?:중|가운데)(?:에서?는?|에선)?(?![가-힣])|${AND} [^?]{1,30}? (?:더|비교[가-힣]*) |\\? [^ ?]+\\? [^ ?]+\\?$`,
)
const OR = /[가-힣][?,]? 아니면 /
/** 서울이 많아, 부산이 많아? 차야 버스야? */
const REPEATS_ENDING =
  /^(?!.*(?:뭐|무엇|몇|얼마|왜))(?:.*?([가-힣][아어야니까래요냐나지가돼해워])[,?]? .*\1|.*?([야니까래냐])[,?] .*\2)[?. ]*$/
const CHOICE_WORDS = /^(?:중(?:에서?|에는|에서는|에선)?|아니면|둘|더|(?:쪽|곳|것)[은이을]?)$/

/** Both at once, since each shows where the other's words begin and end. */
export function readKorean(left: string, right: string): [ParsedQuestion, ParsedQuestion] {
  const [first = '', second = ''] = [left, right].map((text) => inPlainWording(text.toLowerCase()))
  const words = splitAlike(joinWords(tokensOf(first)), joinWords(tokensOf(second)))
  return [
    questionOf(first, words[0], partiesIn(left)),
    questionOf(second, words[1], partiesIn(right)),
  ]
}

function questionOf(
  text: string,
  words: readonly Term[],
  parties: readonly string[],
): ParsedQuestion {
  const terms: Term[] = []
  let negation: Grammar | undefined
  for (const [at, word] of words.entries()) {
    const isLast = at === words.length - 1
    const next = words[at + 1]
    // Before a word with a negation or a modal of its own (안 써도 되나요), 안 stays a word.
    if (/^[안못]$/.test(word.text) && !negation && next?.readings.every(isUnqualified)) {
      negation = { negated: true, ...(word.text === '못' && { modal: 'can' }) }
    } else {
      add(terms, negation ? withGrammar(word, negation) : word, isLast)
      negation = undefined
    }
  }

  const asksByNoun = terms.some(({ text }) => /^(?:방법|이유)/.test(text))
  const isOpen = terms.some(({ asks }) => asks) || impliedBy(terms).length > 0
  const isChoice =
    (isOpen && LISTS_ALTERNATIVES.test(text)) ||
    OR.test(text) ||
    asksInTurn(words) ||
    REPEATS_ENDING.test(text)
  const kept = terms.filter(({ text, asks }) =>
    isChoice ? !CHOICE_WORDS.test(text) : !(asksByNoun && asks === 'what'),
  )
  return { terms: kept, isChoice, implies: impliedBy(kept), parties }
}

function isUnqualified({ negated, modal }: WordReading): boolean {
  return !negated && !modal
}

function withGrammar(term: Term, grammar: Grammar): Term {
  return { ...term, readings: term.readings.map((reading) => ({ ...reading, ...grammar })) }
}

function add(terms: Term[], word: Term, isLast: boolean): void {
  const asking = word.readings.findLast(({ stem }) => QUESTION_WORDS.has(stem))
  if (asking) {
    const asks = QUESTION_WORDS.get(asking.stem) as string
    const { stem: _, voice, ...grammar } = asking
    const isLent = voice && voice !== 'be' && lend(terms, { ...grammar, voice })
    terms.push({ text: word.text, asks, readings: [{ ...(!isLent && grammar), stem: asks }] })
    return
  }
  // Inside a question, 한, 할 and 해 may be a number or a noun.
  const light = word.readings.findLast(({ stem }) => stem === '')
  if (light && (word.text.length > 1 || isLast)) {
    const { stem: _, ...grammar } = light
    if (lend(terms, grammar)) return
  }
  const readings = word.readings.filter(({ stem }) => stem !== '')
  terms.push(readings.length > 0 ? { ...word, readings } : plainTerm(word.text))
}

/** A light verb gives its grammar to the noun before it: 신청은 어디서 하나요 is 신청하나요. */
function lend(terms: Term[], grammar: Grammar): boolean {
  const at = terms.findLastIndex((term) => !term.asks)
  const host = terms[at]
  const isVerb = ({ link, weak, negated }: WordReading) =>
    negated || link === 'if' || (link && !weak)
  if (!host || host.readings.some(isVerb)) return false
  terms[at] = withGrammar(host, grammar)
  return true
}

function isMainVerb({ link, weak }: WordReading): boolean {
  return link === 'main' && !weak
}

/** 이번 주인가요, 다음 주인가요? */
function asksInTurn(words: readonly Term[]): boolean {
  const [first, second, third] = words.filter(({ readings }) => readings.some(isMainVerb))
  if (!first || !second || third || first.text.at(-1) !== second.text.at(-1)) return false
  return [first, second].every(({ readings }) => !readings.some((r) => QUESTION_WORDS.has(r.stem)))
}

function impliedBy(terms: readonly Term[]): string[] {
  const last = terms.at(-1)
  if (!last || terms.some(({ asks }) => asks) || last.readings.some(isMainVerb)) return []
  const kinds = IMPLIED.filter(([noun]) => last.readings.some(({ stem }) => noun.test(stem)))
  return ['what', ...kinds.map(([, asks]) => asks)]
}
