import {
  type Grammar,
  plainTerm,
  type Question,
  type Reading,
  type Term,
  tokensOf,
} from './terms.js'

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(
  ' ',
)

/** Spellings and set phrases, rewritten to one form. */
const REWRITES: readonly (readonly [RegExp, string])[] = [
  [/\b(?:can't|cannot)\b/g, 'can not'],
  [/\bwon't\b/g, 'will not'],
  [/n't\b/g, ' not'],
  [/(?<=\w)'(?:s|re|m|ll)\b/g, ''],
  [/\bi'd\b/g, 'i would'],
  [/\be-mail/g, 'email'],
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
  [/\b(?:allowed|permitted|able) to\b|\bcould\b/g, 'can'],
  [/\b(?:have|has|needs?|required|obliged|supposed) to\b|\bshould\b/g, 'must'],
  [/\b(how|where|when) to\b/g, '$1'],
  [/\b(?:each|every|per)(?= (?:hour|day|night|week|month|year)\b)/g, 'per'],
]

const DROPPED = new Set('a an the i we my our am is are be do does will would there'.split(' '))
const PAST = new Set(['did', 'was', 'were'])
const PREPOSITIONS = new Set('of for to from by with in on at during'.split(' '))
const QUESTION_WORDS = new Set('what when where who why how'.split(' '))
const SPELLINGS = new Map([
  ['which', 'what'],
  ['whom', 'who'],
  ['has', 'have'],
  ['receive', 'get'],
])
/** Their -s or -ing is not an inflection. */
const WHOLE_WORDS = /^(?:news|goods|damages|premises|means|securities|customs|arms|\w*[siu]s)$/

/** Any language but Korean is read so. Words that it does not know must match, in order. */
export function readEnglish(text: string): Question {
  const terms: Term[] = []
  let modal: Grammar['modal']
  let isPast = false
  for (const clause of rewritten(text).split(/[,;.?!](?: |$)/)) {
    let role: string | undefined
    let unused: string | undefined
    let link: string | undefined
    for (const token of tokensOf(clause)) {
      const word = SPELLINGS.get(token) ?? token
      const followsNumber = word === 'am' && /\d$/.test(terms.at(-1)?.text ?? '')
      if (DROPPED.has(word) && !followsNumber) continue
      if (PAST.has(word) && !isPast && !link) isPast = true
      else if ((word === 'can' || word === 'must') && !modal && !link) modal = word
      else if (
        QUESTION_WORDS.has(word) &&
        terms.every(({ asks, readings }) => !asks && readings[0]?.link) &&
        !link
      ) {
        terms.push({ text: word, asks: word, readings: [{ stem: word, ...(role && { role }) }] })
        role = unused = undefined
      } else if (PREPOSITIONS.has(word)) {
        if (unused) terms.push(plainTerm(unused))
        role = unused = word
      } else {
        if (word === 'if') link = 'if'
        const grammar = { ...(role && { role: `(${role})` }), ...(link && { link }) }
        terms.push({ text: word, readings: inflections(word).map((r) => ({ ...r, ...grammar })) })
        unused = undefined
      }
    }
    if (unused) terms.push(plainTerm(unused))
  }
  // The auxiliaries move about with the form of the question, so they are a term that stands last.
  const auxiliaries = { stem: '', ...(modal && { modal }), ...(isPast && { past: true as const }) }
  terms.push({ text: 'the verb', readings: [auxiliaries] })
  return { terms, isChoice: false, implies: [] }
}

function rewritten(text: string): string {
  // IT, US and plan A are names. The mark keeps them from being dropped as it, us and a.
  const marked = text.replace(/(?<=\w )(?:A|WHO|IF|ON|Will)\b(?! [A-Z]{2})/g, '$&ʼ').toLowerCase()
  return REWRITES.reduce((result, [from, to]) => result.replace(from, to), marked).replace(
    /[a-z]+/g,
    (word) => (NUMBER_WORDS.includes(word) ? `${NUMBER_WORDS.indexOf(word)}` : word),
  )
}

/** Only the plural and third-person -s. A stemmer would join employer to employment. */
function inflections(word: string): Reading[] {
  if (word.length < 4 || !word.endsWith('s') || WHOLE_WORDS.test(word)) return [{ stem: word }]
  const stems = [word.slice(0, -1), word.replace(/ies$/, 'y'), word.replace(/(?<=[sxh])es$/, '')]
  return stems.map((stem) => ({ stem }))
}
