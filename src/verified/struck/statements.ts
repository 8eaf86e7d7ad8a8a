import { stemmer } from 'stemmer'
import { stripEnding } from '../../analysis/korean.js'
import { type Quantity, quantitiesIn, withDigits } from '../../analysis/quantities.js'
import { splitSentences } from '../../analysis/sentences.js'
import { isStopWord } from '../../analysis/stop-words.js'

/** How near a word stands to a statement: in its phrase or cell's heading, or only in its sentence. */
const NEARNESS = { phrase: 2, sentence: 1 }

const PHRASE_END = /[,;] |(?<=[가-힣](?:고|며|되|지만|으나)) | (?:and|but|while) /
const TOPIC = /^.{1,40}?[은는] /
const TABLE_ROW = /^\|.*\|$/
const TABLE_RULE = /^[|\s:-]+$/
/** Numbering and the note of an amendment's date are no part of what a clause says. */
const NOT_STATED =
  /^[\s#>*-]*(?:[①-⑳]|\d{1,2}[.)] |[가-하]\. |제 ?\d+ ?조(?:의 ?\d+)?(?= ?\()|article \d+)|[<[(](?:개정|신설|전문개정)[^>\])]{0,80}[>\])]/gi
const WORD = /(?<![\d가-힣])[가-힣]+|[a-z]+/g
const POLITE_ENDING = /(?<=..)(?:[합됩입]니다|이에요|[해돼예]요|[하되]나요|인가요|[인한]지)$/
/** A Korean word that still ends so is a verb or a connective of its own, such as 준다 or 있으며. */
const INFLECTED = /(?:다|요|까|으며|으면|[어아여]야|[어아]서|[하되않없있받]\S)$/
/** Rules swap these for one another without a change of meaning. */
const INTERCHANGEABLE = new Set(
  `회사 직원 사원 근로자 임직원 구성원 부여 지급 제공 사용 이용 실시 경우 해당 다음 모든 각각 따라 따른
  다만 또한 가능 필요 company employee staff worker give given grant provide get receive use take
  entitled allowed permitted shall must not each every all any per`
    .split(/\s+/)
    .map((word) => stemmer(word)),
)

/** A word or a number at one place of a text. */
export interface StatedWord {
  /** Equal for two forms of one word, and two spellings of one number. */
  readonly key: string
  readonly text: string
  readonly quantity?: Quantity
  readonly phrase: string
  /** The keys that stand around it, each with its nearness. */
  readonly around: ReadonlyMap<string, number>
}

type Item = Pick<StatedWord, 'key' | 'text' | 'quantity' | 'phrase'>

/** In reading order. A table's cell is surrounded by its row's first cells and its column's heading. */
export function statementsIn(text: string): StatedWord[] {
  let headings: Item[][] | undefined
  return text.split('\n').flatMap((line) => {
    if (!TABLE_ROW.test(line.trim())) {
      headings = undefined
      return splitSentences(line.replace(NOT_STATED, ' ')).flatMap(statementsInSentence)
    }
    if (TABLE_RULE.test(line)) return []
    const cells = withDigits(line).slice(1, -1).split('|').map(itemsIn)
    const statements = surrounded(cells, (at) => [...(headings?.[at] ?? []), ...(cells[0] ?? [])])
    headings ??= cells
    return statements
  })
}

/** In "경조휴가는 결혼 5일, 사망 3일", the topic belongs to both phrases. */
function statementsInSentence(sentence: string): StatedWord[] {
  const phrases = withDigits(sentence).split(PHRASE_END)
  const topic = itemsIn(TOPIC.exec(phrases[0] ?? '')?.[0] ?? '')
  return surrounded(phrases.map(itemsIn), (at) => (TOPIC.test(phrases[at] ?? '') ? [] : topic))
}

function surrounded(phrases: readonly Item[][], labelsOf: (at: number) => Item[]): StatedWord[] {
  const sentence = phrases.flat().map(({ key }) => [key, NEARNESS.sentence] as const)
  return phrases.flatMap((items, at) => {
    const near = [...items, ...labelsOf(at)].map(({ key }) => [key, NEARNESS.phrase] as const)
    const around = new Map([...sentence, ...near])
    return items.map((item) => ({ ...item, around }))
  })
}

function itemsIn(phrase: string): Item[] {
  const quantities = quantitiesIn(phrase)
  const units = quantities.flatMap(({ text }) => text.match(/[a-z]+/g) ?? [])
  const words = (phrase.match(WORD) ?? [])
    .filter((word) => !isStopWord(word) && !units.includes(word))
    .map((word) => {
      const text = /[a-z]/.test(word) ? word : stemOf(word)
      return { key: stemmer(text), text, phrase }
    })
    .filter(({ key }) => key.length > 1 && !INFLECTED.test(key) && !INTERCHANGEABLE.has(key))
  const numbers = quantities.map((quantity) => {
    return { key: `${quantity.value}`, text: quantity.text, quantity, phrase }
  })
  return [...words, ...numbers]
}

function stemOf(word: string): string {
  const bare = word.replace(POLITE_ENDING, '')
  return bare === word ? stripEnding(word.replace(/(?<=..)(?:님.*|마다|께서?|에게는)$/, '')) : bare
}
