// The words that one wording of an open question may have and another lack. They are closed classes
// of the grammar. No noun or verb that a rule could turn on belongs here.
import { type ParsedQuestion, type Term, VERB_MARK, type WordReading } from '../terms.js'

const setOf = (words: string) =>
  new Set(words.split(/\s+/).map((word) => word.replace(/(?<=.)다$/, VERB_MARK)))

/** Interjections, hedges, pointing words, and words for the speaker's side or for the listener. */
const FILLERS =
  setOf(`그 저 이거 그거 저거 요거 여기 거기 음 어 아 자 참 저기 이봐 이봐요 있잖아 있잖아요
  그런데 근데 그래서 그러니까 그냥 일단 잠깐 잠시 한번 좀 제발 부디 대체 과연 대략 대충 정확하게 구체적으로
  자세하게 간단히 간단하게 솔직히 정말 진짜 지금 현재 우리 저희 너 넌 네 니 당신 자네 그대 너희 여러분`)
const BOUND_NOUNS = setOf('것 거 게 건 걸 쪽 편 정도 쯤 가량 동안 지 데')
/** As predicates, these only say that something is so, or whose view is wanted. */
const LIGHT_VERBS = setOf(`있다 계시다 되다 하다 이다 그렇다 그러다 어떻다 싶다 잡히다 여기다
  대하다 관하다 통하다`)
const LIGHT_PREDICATE =
  /^(?:(?:예정|계획|관련)[되돼된됐됩]|예정[이인입]|(?:생각|위치|존재)[하해한했합])/
/** "When an accident happens" says no more than "in an accident". */
const HAPPENING = setOf('일어나다 생기다 나다 발생')
/** What any choice between named alternatives says already. */
const CHOOSING =
  setOf(`중 가운데 둘 셋 하나 더 곳 아니면 아님 혹은 또는 고르다 골다 정하다 택하다 선택 결정 비교
  따지다 놓다 두다 좋다 낫다 괜찮다`)

/** Nouns that only repeat the question word: 날짜가 언제, 어떤 사람이. Each line is one kind of value. */
const VALUE_NOUNS = Object.entries({
  when: ['날짜 날 일 일자 시기 시점 때', '시간 시각 시간대'],
  where: ['곳 장소 위치 지역'],
  who: ['사람 분 이름'],
  what: ['이름 명칭'],
  amount: ['수 개수 갯수 숫자 수치 양'],
  how: ['법 방식 식 요령'],
  why: ['원인 까닭 계기'],
}).flatMap(([asks, kinds]) => kinds.map((nouns) => ({ asks, nouns: setOf(nouns) })))

const has = ({ readings }: Term, words: ReadonlySet<string>, fits = (_: WordReading) => true) =>
  readings.some((reading) => words.has(reading.stem) && !reading.weak && fits(reading))

export function isLight(term: Term, { terms, isChoice }: ParsedQuestion): boolean {
  const next = terms[terms.indexOf(term) + 1]
  // 서류 중 무엇이, 일정 중 가장 이른: here 중 is "among", and not "during".
  const isAmong =
    /^중(?:에서?|에는)?$/.test(term.text) &&
    (next?.asks === 'what' || /^(?:가장|제일)$/.test(next?.text ?? ''))
  if (isAmong || (term === terms[0] && /^[내제]$/.test(term.text))) return true
  const isPlain = ({ negated, limit, role = '' }: WordReading) =>
    !negated && !limit && !/^(?:from|until|than|to)$/.test(role)
  // 어느 달, 더 긴 휴가는: the noun only says what kind of thing the alternatives are.
  const before = terms[terms.indexOf(term) - 1]
  const isKind =
    /^(?:어느|어떤|무슨)$/.test(before?.text ?? '') ||
    (!next &&
      /[은는을를]$/.test(term.text) &&
      before?.readings.some(({ link, weak }) => link === 'modifier' && !weak))
  if (isChoice && isKind) return true
  if (term.readings.some(({ negated }) => negated)) return false
  return (
    has(term, FILLERS, isPlain) ||
    has(term, BOUND_NOUNS, isPlain) ||
    has(term, LIGHT_VERBS, ({ link }) => link !== 'even if') ||
    LIGHT_PREDICATE.test(term.text) ||
    has(term, HAPPENING, ({ link }) => link === 'if') ||
    (isChoice && (has(term, CHOOSING) || /^골라/.test(term.text)))
  )
}

/** The kind of value that the term names, if the question asks for that. */
export function valueNamedBy(term: Term, asks: readonly string[]): object | undefined {
  const isBare = ({ negated, limit, role }: WordReading) =>
    !negated && !limit && role !== 'from' && role !== 'until'
  return VALUE_NOUNS.find((kind) => asks.includes(kind.asks) && has(term, kind.nouns, isBare))
}
