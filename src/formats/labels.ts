/** The numbered part of a rulebook that a heading opens. */
export interface Label {
  /** `division` is 편, 장, 절, 관 or Chapter; `supplement` is 부칙; `annex` is 별표 or 별지. */
  readonly kind: 'division' | 'article' | 'supplement' | 'annex'
  /** Lower ranks contain higher ones. */
  readonly rank: number
  /** The usual spelling, however the heading spaces it: `제7조의2`, `별표 2`, `Article 4`. */
  readonly name: string
  /** The first number in the name, or NaN. */
  readonly number: number
  /** How many characters of the heading it takes. */
  readonly length: number
}

const DIVISIONS = '편장절관'
const ARTICLE_RANK = DIVISIONS.length + 1

const NUMBER = String.raw`\d{1,4}(?:-\d{1,3})?`
const LATIN_NUMBER = String.raw`\d{1,4}(?:[-.]\d{1,3})?|[IVXL]{1,7}`
const BRANCH = String.raw`(?: ?의 ?(\d{1,3}))?`
/** A particle or a further number straight after the label makes it a reference. */
const END = String.raw`(?=$|[\s([<【〔〈《:①–—]|[.-](?!\d))`
const OPEN = '[[<(【〔〈《]'
const CLOSE = String.raw`[\]>)】〕〉》]`

const KOREAN_UNIT = new RegExp(`^제 *(${NUMBER}) *([${DIVISIONS}조])${BRANCH}${END}`)
const ENGLISH_UNIT = new RegExp(`^(Article|ARTICLE|Chapter|CHAPTER) +(${LATIN_NUMBER})${END}`)
const SUPPLEMENT = new RegExp(
  `^${OPEN}? ?(부 *칙|附 *則|Addend(?:um|a)|Supplementary Provisions?)(?: ?${CLOSE}|${END})`,
  'i',
)
const KOREAN_ANNEX = new RegExp(
  `^(?:■[^[]{0,60})?${OPEN}? ?(별 *[표지첨]|붙 *임)(?: *제? ?(${NUMBER})(?: ?호)?${BRANCH})?` +
    `(?: ?서식)?(?: ?${CLOSE}|${END}(?! *(?:제 ?\\d|\\d|서식)))`,
)
const ENGLISH_ANNEX = new RegExp(
  `^${OPEN}?(Annex|ANNEX|Appendix|APPENDIX)(?: +(${LATIN_NUMBER}|[A-Z]))?(?:${CLOSE}|${END})`,
)

/** The label that a heading, or a line that may be one, starts with. */
export function labelOf(heading: string): Label | undefined {
  const text = foldWidth(heading.slice(0, 100))

  const korean = KOREAN_UNIT.exec(text)
  if (korean) {
    const [, number, unit = '', branch] = korean
    const name = `제${number}${unit}${branch ? `의${branch}` : ''}`
    if (unit === '조') return label('article', ARTICLE_RANK, name, korean)
    return label('division', DIVISIONS.indexOf(unit) + 1, name, korean)
  }
  const english = ENGLISH_UNIT.exec(text)
  if (english) {
    if (text[0] === 'A') return label('article', ARTICLE_RANK, `Article ${english[2]}`, english)
    return label('division', DIVISIONS.indexOf('장') + 1, `Chapter ${english[2]}`, english)
  }
  const supplement = SUPPLEMENT.exec(text)
  if (supplement) {
    return label('supplement', 0, /[부附]/.test(supplement[0]) ? '부칙' : 'Addendum', supplement)
  }
  const koreanAnnex = KOREAN_ANNEX.exec(text)
  if (koreanAnnex) {
    const [, word = '', number, branch] = koreanAnnex
    const numbered = number ? ` ${number}${branch ? `의${branch}` : ''}` : ''
    return label('annex', 0, word.replaceAll(' ', '') + numbered, koreanAnnex)
  }
  const englishAnnex = ENGLISH_ANNEX.exec(text)
  if (englishAnnex) {
    const word = /annex/i.test(englishAnnex[0]) ? 'Annex' : 'Appendix'
    return label('annex', 0, `${word} ${englishAnnex[2] ?? ''}`.trim(), englishAnnex)
  }
  return undefined
}

/** Full-width forms and any space as ASCII, one character for one, so that offsets hold. */
export function foldWidth(text: string): string {
  return text
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - 0xfee0))
    .replace(/\s/g, ' ')
}

function label(kind: Label['kind'], rank: number, name: string, match: RegExpExecArray): Label {
  return { kind, rank, name, number: Number(/\d+/.exec(name)?.[0]), length: match[0].length }
}
