// Decides whether a question that the guard stopped is still the verified one, in other words
// (월급 언제 들어와요 for 급여는 언제 지급되나요). The answer is then shown with the question that it was
// written for, so words of like meaning may stand in for each other. Everything else that can make
// a near miss still counts: another type of answer, number, negation, role, tense or subject.
import { type Asked, askedBy, asksForAmount } from '../../analysis/meaning/asked.js'
import { checkAnswer } from '../../analysis/meaning/check.js'
import { foldTyping } from '../../analysis/normalise.js'
import { quantitiesIn } from '../../analysis/quantities.js'
import type { Analyser } from '../../analysis/types.js'
import { readEnglish } from './english.js'
import { nameAlike, QUESTION_CHARACTERS_MAX } from './guard.js'
import { isLight, valueNamedBy } from './korean/light-words.js'
import { readKorean } from './korean/read.js'
import { askInSameRole, asksWhatHappens } from './korean/restatement.js'
import { linkTerms, reordering } from './links.js'
import { rearrangement } from './order.js'
import { standIn } from './stand-ins.js'
import type { ParsedQuestion, Term, WordReading } from './terms.js'

const HANGUL = /[가-힣]/
/** The ways to say that the asker gets something, and that the asker may use it. */
const GETTING =
  /^(?:받[아나을으는지]|받$|[줘주](?:요|나요|는|죠)|나[오와옴]|들어[오와]|(?:지급|지원|제공|부여)(?:[되돼됩된받하해]|$)|(?:give|get|receive|provide|take|last)s?$|paid$)/
const USING = /^(?:(?:사용|이용)(?:[하할해]|$)|쓸수|써[요도]|쓰나요|가능|allowed$)/
const BACKGROUND =
  /^(?:회사|직원|규정|기준)(?:[은는이가의상]|에서)?$|^(?:가면|company|employees?|money|per|each|it|there)$/
/** These only say which type of value is wanted. */
const TYPE_WORDS: readonly (readonly [RegExp, RegExp])[] = [
  [
    /^(?:한도|상한|최대|limit|cap$|maximum|amount|budget|up$|many$|much$)/,
    /money|duration|count|number|percent/,
  ],
  [/^(?:금액|비용|[비료값금](?:[은는이가을를]|$))/, /money/],
  [/^(?:기간|일수|long$|days?$|hours?$|minutes?$|time$)/, /duration|when|clock/],
  [/^(?:기한|마감|전에$|안에$|이?내에$|due$|deadline$|done$)/, /deadline/],
]
const DEADLINE =
  /언제 ?까지|(?:며칠|몇 ?일) ?(?:전|안|이?내)|기한|마감|\b(?:due|deadline|by when)\b/i
/** "1년에 며칠" says no more than "며칠", where the answer counts by the year anyway. */
const PERIODS: readonly (readonly [asked: RegExp, stated: RegExp])[] = [
  [
    /(?:1|일) ?년에 |한 해에? |연간 | (?:a|per|each) year\b/,
    /년|연 ?\d|연간|한 해|해마다|year|annual/,
  ],
  [/(?:한 ?달|1개월)에 |매[달월] | (?:a|per|each) month\b/, /[월달]|month/],
]

interface Verified {
  readonly question: string
  readonly answer: string
}

type Both<Value> = readonly [asked: Value, verified: Value]

export function isRewording(asked: string, verified: Verified, analyser: Analyser): boolean {
  if (Math.max(asked.length, verified.question.length) > QUESTION_CHARACTERS_MAX) return false
  const plain = (text: string) =>
    PERIODS.filter(([, stated]) => stated.test(verified.answer)).reduce(
      (rest, [period]) => rest.replace(period, ' '),
      foldTyping(text),
    )
  const texts: Both<string> = [plain(asked), plain(verified.question)]
  const questions = read(texts)
  const wanted = sharedType(texts, questions, verified.answer, analyser)
  if (!wanted || !agreeInFrame(texts, questions, wanted)) return false

  const setting = { asksValue: wanted !== 'whether', isChoice: false }
  const linked = linkTerms(statedIn(questions[0]), statedIn(questions[1]), setting)
  // English moves its nouns about (the limit for meals, the meal limit), which matters only to "who".
  const isOrdered = HANGUL.test(texts[0]) || /whether|person|other/.test(wanted)
  if (linked.contrast || (isOrdered && reordering(linked.links, false))) return false
  if (!setting.asksValue && rearrangement(linked.links, false)) return false
  if (/steps|other/.test(wanted) && new Set(linked.unlinked.map(asksWhatHappens)).size > 1)
    return false

  const [added = [], dropped = []] = linked.unlinked.map((terms, side) =>
    terms.filter((term) => !saysNothing(term, questions[side] as ParsedQuestion, wanted)),
  )
  if (linked.links.length + added.length === 0) return false
  return standIn([added, dropped], {
    texts,
    analyser,
    // Only an open question may take words from the answer: a yes to it would not be about them.
    answer: setting.asksValue ? verified.answer : undefined,
  })
}

function read([left, right]: Both<string>): Both<ParsedQuestion> {
  if (HANGUL.test(left) && HANGUL.test(right)) return readKorean(left, right)
  const alone = (text: string) =>
    HANGUL.test(text) ? readKorean(text, text)[0] : readEnglish(text)
  return [alone(left), alone(right)]
}

/** The type of answer that both want, or that the verified answer gives to both. */
function sharedType(
  texts: Both<string>,
  questions: Both<ParsedQuestion>,
  answer: string,
  analyser: Analyser,
): string | undefined {
  const [own, other] = texts.map((text, side) =>
    typeOf(text, questions[side] as ParsedQuestion),
  ) as [Asked, Asked]
  const types = [own.type, other.type].sort().join('/')
  const deadlines = texts.filter((text) => DEADLINE.test(text)).length
  if (/when|duration/.test(types) && deadlines === 1) return undefined
  if (deadlines === 2 && /^(?:(?:when|duration)\/?){2}$/.test(types)) return 'deadline'
  if (own.type === other.type) {
    return !own.unit || !other.unit || own.unit === other.unit ? own.type : undefined
  }
  const areAkin =
    (/number/.test(types) &&
      asksForAmount(own) &&
      asksForAmount(other) &&
      !/when|clock/.test(types)) ||
    /^contact\/(?:person|place)$/.test(types)
  return areAkin && checkAnswer(texts[0], { text: answer }, analyser).hasType ? types : undefined
}

/** "급여일은?" asks when. "위약금이 있나요?" asks whether, though it names a sum. */
function typeOf(text: string, { terms, implies }: ParsedQuestion): Asked {
  const asked = askedBy(text)
  if (asked.type === 'other' && implies.includes('when')) return { type: 'when' }
  const isOpen = terms.some((term) => term.asks || term.text === '몇') || implies.length > 0
  return isOpen ? asked : { type: 'whether' }
}

/** What holds for a whole question, and so must agree even where the two share no verb. */
function agreeInFrame(
  texts: Both<string>,
  questions: Both<ParsedQuestion>,
  wanted: string,
): boolean {
  const frameOf = ({ terms, isChoice }: ParsedQuestion, side: number) => {
    const count = (has: (reading: WordReading) => unknown) =>
      terms.filter(({ readings }) => readings.some(has)).length
    const numbers = quantitiesIn(texts[side] ?? '').map(({ value, unit, bound }) =>
      [value, unit, bound].join(),
    )
    return JSON.stringify([
      isChoice,
      numbers.sort(),
      count(({ negated, stem }) => negated || /^(?:없-|못|not|no|never)$/.test(stem)),
      terms.filter(({ text }) => text === '안').length,
      /부터/.test(texts[side] ?? ''),
      /clock/.test(wanted) && /까지/.test(texts[side] ?? ''),
      count(({ past, link }) => past && link !== 'given' && link !== 'if') > 0,
      count(({ stem }) => stem === 'why'),
      count(({ limit }) => limit),
      /whether|person/.test(wanted) &&
        ['can', 'must'].map((one) => count(({ modal }) => modal === one) > 0),
    ])
  }
  const [own, other] = questions
  const units = texts.map((text) => /몇 ?(배|퍼|프로|%)/.exec(text)?.[1] === '배')
  return (
    frameOf(own, 0) === frameOf(other, 1) &&
    units[0] === units[1] &&
    askInSameRole(own, other) &&
    nameAlike(own.parties, other.parties)
  )
}

/** All but the words that ask, and the English auxiliaries. */
function statedIn({ terms }: ParsedQuestion): Term[] {
  const counts = (term?: Term) => term?.text === '몇'
  return terms.filter(
    (term, at) =>
      !term.asks && !counts(term) && !counts(terms[at - 1]) && term.readings[0]?.stem !== '',
  )
}

function saysNothing(term: Term, question: ParsedQuestion, wanted: string): boolean {
  if (wanted === 'whether') return BACKGROUND.test(term.text)
  const asks = { when: 'when', deadline: 'when', place: 'where', person: 'who', steps: 'how' }[
    wanted
  ]
  // How much one gets is how much one may use. Who gets it, or where, is another question.
  const isAmount = /money|duration|count|number|percent/.test(wanted)
  const isGetting = GETTING.test(term.text)
    ? isAmount || /when|place|steps/.test(wanted)
    : isAmount && USING.test(term.text)
  return (
    isGetting ||
    BACKGROUND.test(term.text) ||
    isLight(term, question) ||
    (term.text.length < 3 && valueNamedBy(term, [asks ?? 'amount']) !== undefined) ||
    TYPE_WORDS.some(([word, types]) => word.test(term.text) && types.test(wanted))
  )
}
