// Decides which words of a query were typed in the wrong keyboard mode.
//
// A word is suspect if it is no word as typed, and has the shape of one in the other mode. That
// alone corrects nothing, since codes and names look like that too. There must also be proof: the
// reader's documents have what a suspect would become, or the suspects are too many to be chance.
// Then all suspects are corrected, except those that the documents have as they were typed.
import { isEnding } from '../../analysis/korean.js'
import { isStopWord } from '../../analysis/stop-words.js'
import { ENGLISH_WORDS } from './english-words.js'
import { hangulKeysOf, hasStrayLetters, WORD, WORD_LENGTH_MAX } from './key-shapes.js'
import { asHangul, asLatin, isCommonHangul } from './layout.js'

/** Of a longer query, the other suspects go as these do. */
const LOOKED_UP_MAX = 12
const SYLLABLES_BEYOND_CHANCE = 5

/** What the documents that one reader may see have to say about a word. */
export interface Vocabulary {
  /** Whether they have this very word. */
  has(word: string): Promise<boolean>
  /** Whether a search for it would find something, through a part of it or a synonym too. */
  finds(word: string): Promise<boolean>
}

interface Direction {
  /** Matches the words that are written in the mode which may be the wrong one. */
  readonly script: RegExp
  /** What a suspect would be in the other mode, likeliest first. None for any other word. */
  readings(word: string): string[]
  /** The same for a real word, such as `go` (해), that only makes sense among suspects. */
  readingAmongSuspects(word: string): string | undefined
  /** Whether it is long enough that finding it in the documents proves something. */
  isTelling(reading: string): boolean
  isBeyondChance(readings: readonly string[]): boolean
}

/** The Hangul that a run of letters may stand for. An acronym before it stays: CCTVfh is CCTV로. */
function spelledBy(letters: string): string[] {
  if (ENGLISH_WORDS.has(letters.toLowerCase())) return []
  const whole = hangulKeysOf(letters).flatMap((keys) => asHangul(keys) ?? [])
  const [, acronym, rest = ''] = /^([A-Z]{2,})([a-z].*)$/.exec(letters) ?? []
  const particle = rest.length <= 3 ? asHangul(rest) : undefined
  const endings = particle && isEnding(particle) ? [particle] : acronym ? spelledBy(rest) : []
  return [...whole, ...endings.map((hangul) => acronym + hangul)]
}

/** As `Figma`. Only the capitals of QWERTOP give other letters in the Korean mode. */
const NAME = /^(?![QWERTOP])[A-Z][a-z]+$/

const TO_HANGUL: Direction = {
  // An acronym is typed in English on purpose.
  script: /[a-z]|[A-Z]{5}/,
  readings(word) {
    if (/[-_/:@'’]|(?<!\d)\./.test(word)) return []
    const readings = [0, 1].map((choice) =>
      word.replace(/[A-Za-z]+/g, (letters) => {
        const spelled = spelledBy(letters)
        return spelled[choice] ?? spelled[0] ?? letters
      }),
    )
    // sk2 and dhl300 are codes, while a Korean word ends in letters: 15dlf (15일), wp7wh (제7조).
    const isKorean = (reading: string) => reading !== word && !/[a-z]|[A-Z\d]$/.test(reading)
    return [...new Set(readings)].filter(isKorean)
  },
  readingAmongSuspects: (word) => (/^[a-z]{2}$/.test(word) ? asHangul(word) : undefined),
  isTelling: (reading) => /[가-힣]{2}|제\d+조/.test(reading),
  isBeyondChance: (readings) =>
    readings.join('').replace(/[^가-힣]/g, '').length >= SYLLABLES_BEYOND_CHANCE,
}

const TO_LATIN: Direction = {
  script: /[가-힣ㄱ-ㅣ]/,
  readings(word) {
    if (!hasStrayLetters(word)) return []
    // A particle after an English word was meant as Korean: 페ㅜ은 is vpn은.
    const [, head = '', tail = ''] = /^(.*[ㄱ-ㅣ])([가-힣]+)$/.exec(word) ?? []
    const readings = [asLatin(word), ...(isEnding(tail) ? [asLatin(head) + tail] : [])]
    // Two consonants are a chat abbreviation (ㄱㅅ, ㄹㅇ), unless they spell `at` or `we`.
    return readings.filter((latin) => !/^[ㄱ-ㅎ]{1,2}$/.test(word) || isStopWord(latin))
  },
  readingAmongSuspects(word) {
    const latin = asLatin(word)
    const isEnglish = ENGLISH_WORDS.has(latin) || !isCommonHangul(word)
    return /^[가-힣]+$/.test(word) && isEnglish ? latin : undefined
  },
  isTelling: (reading) => /[a-z]{2}/.test(reading) && !isStopWord(reading),
  isBeyondChance: (readings) =>
    readings.length >= 3 && readings.some((reading) => reading.length > 2 && isStopWord(reading)),
}

/** The query as it was meant. It is returned as it is unless there is proof of the wrong mode. */
export async function correctKeyboardMode(query: string, vocabulary: Vocabulary): Promise<string> {
  const words = [...new Set(query.match(WORD))].filter(({ length }) => length <= WORD_LENGTH_MAX)
  const corrections = new Map([
    ...(await correctionsOf(words, TO_HANGUL, vocabulary)),
    ...(await correctionsOf(words, TO_LATIN, vocabulary)),
  ])
  return query.replace(WORD, (word) => corrections.get(word) ?? word)
}

async function correctionsOf(
  allWords: readonly string[],
  direction: Direction,
  vocabulary: Vocabulary,
): Promise<Map<string, string>> {
  const words = allWords.filter((word) => direction.script.test(word))
  const suspects = words
    .map((word) => ({ word, readings: direction.readings(word) }))
    .filter(({ readings }) => readings.length > 0)

  const corrections = new Map<string, string>()
  let isProven = false
  for (const [at, { word, readings }] of suspects.entries()) {
    const isLookedUp = at < LOOKED_UP_MAX
    if (isLookedUp && (await vocabulary.has(word))) continue
    let found: string | undefined
    for (const reading of isLookedUp ? readings.filter(direction.isTelling) : []) {
      if (!found && (await vocabulary.finds(reading))) found = reading
    }
    if (found || !NAME.test(word)) corrections.set(word, found ?? (readings[0] as string))
    isProven ||= found !== undefined
  }
  if (!isProven && !direction.isBeyondChance([...corrections.values()])) return new Map()

  // One word that is real only as typed shows that the person did mean to use this mode too.
  const others = words.filter((word) => !corrections.has(word))
  const readings = others.map(direction.readingAmongSuspects)
  if (readings.includes(undefined)) return corrections
  const isSentence = corrections.size >= 2
  for (const [at, word] of others.slice(0, LOOKED_UP_MAX).entries()) {
    const reading = readings[at] as string
    const mayBeMeant = async (): Promise<boolean> =>
      reading.length > 3 && !(await vocabulary.has(word)) && (await vocabulary.finds(reading))
    if (isSentence || (await mayBeMeant())) corrections.set(word, reading)
  }
  return corrections
}
