const FIRST_SYLLABLE = 0xac00
const VOWELS = 'ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ'
const FINALS = ' ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ'
const NO_FINAL = ' '

/** What a stem's last vowel becomes when it merges with 아 or 어. */
const MERGED_VOWELS: Readonly<Record<string, string>> = { ㅣ: 'ㅕ', ㅗ: 'ㅘ', ㅜ: 'ㅝ', ㅚ: 'ㅙ' }

/** A stem of one syllable begins too many other words to be recognised without an ending. */
const ENDING_STARTS = [...'다고는면으어아었았은을게지기려니나던도서야요']

function vowelOf(syllable: string): string {
  return VOWELS.charAt(Math.floor((syllable.charCodeAt(0) - FIRST_SYLLABLE) / 28) % 21)
}

function finalOf(syllable: string): string {
  return FINALS.charAt((syllable.charCodeAt(0) - FIRST_SYLLABLE) % 28)
}

/** The text with another final consonant, and perhaps another vowel, in its last syllable. */
function respell(text: string, final: string, vowel = vowelOf(text.slice(-1))): string {
  const initial = Math.floor((text.charCodeAt(text.length - 1) - FIRST_SYLLABLE) / 588)
  const code = FIRST_SYLLABLE + initial * 588 + VOWELS.indexOf(vowel) * 28 + FINALS.indexOf(final)
  return text.slice(0, -1) + String.fromCharCode(code)
}

/** An open stem with 아 or 어: 잘리 → 잘려, 아프 → 아파, 자르 → 잘라, 일하 → 일해. */
function merged(stem: string): string {
  const last = stem.slice(-1)
  if (last === '하') return respell(stem, NO_FINAL, 'ㅐ')
  if (vowelOf(last) !== 'ㅡ') return respell(stem, NO_FINAL, MERGED_VOWELS[vowelOf(last)])
  const bright = stem.length > 1 && 'ㅏㅗ'.includes(vowelOf(stem.slice(-2)))
  const base = last === '르' && stem.length > 1 ? respell(stem.slice(0, -1), 'ㄹ') + last : stem
  return respell(base, NO_FINAL, bright ? 'ㅏ' : 'ㅓ')
}

function stemForms(stem: string): string[] {
  const final = finalOf(stem.slice(-1))
  if (final === 'ㅂ') {
    return [stem, ...[...'우운울워웠'].map((next) => respell(stem, NO_FINAL) + next)]
  }
  if (final !== NO_FINAL) return [stem]
  const closed = [...'ㄴㄹㅁㅂ'].map((consonant) => respell(stem, consonant))
  return [stem, ...closed, merged(stem), respell(merged(stem), 'ㅆ')]
}

/** How the inflected forms of a Korean verb or adjective begin; any other word is left alone. */
export function inflections(word: string): string[] {
  if (!/^[가-힣]+다$/.test(word)) return [word]
  const stem = word.slice(0, -1)
  const forms = stemForms(stem).flatMap((form) =>
    form.length > 1 ? [form] : [form, ...ENDING_STARTS.map((ending) => form + ending)],
  )
  return [...new Set(forms)]
}
