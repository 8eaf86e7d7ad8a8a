import { type Grammar, type ParsedQuestion, plainTerm, type Term } from './terms.js'
import { tokensOf } from './tokens.js'

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(
  ' ',
)

/** Keeps a name from being read as grammar: plan A, clause 7(i), the WHO. */
const NAME_MARK = 'ʼ'
const LABEL =
  /(?<=[\d(/-]|\b(?:annex|appendix|schedule|plan|option|grade|band|tier|level|type|class|part|phase|form) )[ai]\b(?!')|\ba(?! [\w$€£₩])\b/g

/** Spellings and set phrases, rewritten to one form. */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [/\b(?:can't|cannot)\b/g, 'can not'],
  [/\bwon't\b/g, 'will not'],
  [/n't\b/g, ' not'],
  [/(?<=\w)'(?:s|re|m|ll)\b/g, ''],
  [/\bi'd\b/g, 'i would'],
  [/\be-mail/g, 'email'],
  [LABEL, `$&${NAME_MARK}`],
  [/(?<=\d) ?per ?cent\b/g, '%'],
  [/\b(?:please|kindly|exactly)\b|^(?:hi|hello|hey|excuse me)\b|\bthank(?:s| you)\W*$/g, ''],
  [
    /^\W{0,9}(?:(?:can|could|would) you +)?(?:tell me|let me know|explain)(?: about| if| whether)?\b/,
    '',
  ],
  [
    /^\W{0,9}(?:do you know|i (?:would like|want|need) to know|i (?:wonder|was wondering))(?: if| whether)?\b/,
    '',
  ],
  [/\b(?:am i|are we|i am) (?:allowed|permitted|able) to\b|\bmay (?:i|we)\b/g, 'can i'],
  [/\bis it (?:possible|ok|okay|allowed|permitted)(?: for me)? to\b/g, 'can i'],
  // "Need not" is far from "must not".
  [/\bnot (?:i |we )?(?:have|need|required|obliged) to\b/g, 'needless'],
  [/\b(?:allowed|permitted|able) to\b|\bcould\b/g, 'can'],
  [/\b(?:have|has|needs?|required|obliged|supposed) to\b|\bshould\b/g, 'must'],
  [
    /\bhow (many|much) (\w+) of (\w+(?: \w+)?)(?= (?:do|does|can|must|are|is|i|we)\b)/g,
    'how $1 $3 $2',
  ],
  // Without the dropped "I", who do I train would be who trains, and am I a manager is my manager.
  [/\bwhom?(?= (?:do|did|can|must|will|would|am|are|was|were) (?:i|we)\b)/g, 'whom'],
  [/\b(?:am i|i am|are we|we are)(?= (?:an?|the) )/g, 'being'],
  [/\b(how|where|when) to\b/g, '$1'],
  [/\b(?:each|every|per)(?= (?:hour|day|night|week|month|year)\b)/g, 'per'],
]

type Verb = { modal?: 'can' | 'must'; past?: true }

const DROPPED = new Set('a an the i we my our am is are be do does will would'.split(' '))
const PAST = new Set(['did', 'was', 'were'])
const PREPOSITIONS = new Set('of for to from by with in on at during'.split(' '))
const QUESTION_WORDS = new Set('what when where who whom why how'.split(' '))
const SPELLINGS = new Map([
  ['which', 'what'],
  ['has', 'have'],
  ['receive', 'get'],
])
/** Their -s is not an inflection. */
const WHOLE_WORDS = /^(?:news|goods|damages|premises|means|securities|customs|arms|\w*[siu]s)$/

/** Any language but Korean is read so. Words that it does not know must match, in order. */
export function readEnglish(text: string): ParsedQuestion {
  const terms: Term[] = []
  const verb: Verb = {}
  const plain = rewritten(text)
  for (const clause of plain.split(/[,;.?!](?: |$)/)) addClause(clause, terms, verb)
  // The auxiliaries move about with the form of the question, so they are a term that stands last.
  terms.push({ text: 'the verb', readings: [{ stem: '', ...verb }] })
  return { terms, isChoice: false, implies: [], parties: plain.match(/\b(?:my|our) \w+/g) ?? [] }
}

function addClause(clause: string, terms: Term[], verb: Verb): void {
  let grammar: Grammar = {}
  let dangling: string | undefined
  for (const [at, token] of tokensOf(clause).entries()) {
    const word = SPELLINGS.get(token) ?? token
    const isClock = word === 'am' && /\d$/.test(terms.at(-1)?.text ?? '')
    const isMain = !grammar.link
    if (DROPPED.has(word) && !isClock) continue
    if (isMain && PAST.has(word) && !verb.past) verb.past = true
    else if (isMain && (word === 'can' || word === 'must') && !verb.modal) verb.modal = word
    else if (at === 0 && QUESTION_WORDS.has(word)) terms.push({ ...plainTerm(word), asks: word })
    else if (PREPOSITIONS.has(word)) {
      if (dangling) terms.push(plainTerm(dangling))
      dangling = word
      grammar = { ...grammar, preposition: word }
    } else {
      if (word === 'if') grammar = { link: 'if' }
      else dangling = undefined
      terms.push({ text: word, readings: stemsOf(word).map((stem) => ({ stem, ...grammar })) })
    }
  }
  if (dangling) terms.push(plainTerm(dangling))
}

function rewritten(text: string): string {
  const marked = text
    .replace(/(?<=\w )(?:A|WHO|IF|ON|Will)\b(?! [A-Z]{2})/g, `$&${NAME_MARK}`)
    .toLowerCase()
  return REWRITES.reduce((result, [from, to]) => result.replace(from, to), marked).replace(
    /[a-z]+/g,
    (word) => (NUMBER_WORDS.includes(word) ? `${NUMBER_WORDS.indexOf(word)}` : word),
  )
}

/** Only the plural and third-person -s. A stemmer would join employer to employment. */
function stemsOf(word: string): string[] {
  if (word.length < 4 || !word.endsWith('s') || WHOLE_WORDS.test(word)) return [word]
  return [word.slice(0, -1), word.replace(/ies$/, 'y'), word.replace(/(?<=[sxh])es$/, '')]
}
