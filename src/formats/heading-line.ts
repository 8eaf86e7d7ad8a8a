import { foldWidth, type Label } from './labels.js'

export const HEADING_LENGTH_MAX = 200
/** Of a title without brackets, such as that of `제3장 근로시간과 휴식`. */
const TITLE_LENGTH_MAX = { korean: 40, english: 80 }

const BRACKETED_TITLE = /^ *(?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\]|【[^】]*】|〔[^〕]*〕)/
const NOTES = /\((?:[^()]|\([^()]*\))*\)|<[^<>]*>|\[[^\]]*\]|〈[^〉]*〉/g
/** What follows a label, or its title, in a sentence that refers to it. */
const REFERENCE =
  /^ *(?:[,ㆍ·~]|(?:에[서는도]?|의|[을를은는과와]|으?로|및|또는|부터|까지|내지|중|규정에|단서|본문[에의]?|참[조고])(?:[ ,.]|$)|제? ?\d+ ?[항호]|각 ?호|[a-z]+\b(?![^ ]*[가-힣]))/
const SENTENCE_END = /(?:[다요오][.!?]|니다|[한된있없는이]다|[함음임됨]\.)(?: |$)|[a-z][.!?](?: |$)/
/** An amendment names a place in an annex, or several annexes, and quotes the words to change. */
const AMENDS_ANNEX = /중 ["“]| 중$|^비고 |(?:,|및) 별[표지]/
const CONTENTS_ENTRY = /(?:[.·…‥ㆍ_-] ?){3} ?\d{1,4}$|…\s?\d{1,4}$|\t\d{1,4}$/

/**
 * How much of a line that starts with `label` is a heading: all of it, the part before an
 * article's first sentence, or 0 where the line only refers to that label.
 */
export function headingLength(line: string, label: Label, isNextArticle: boolean): number {
  if (isContentsEntry(line)) return 0
  const rest = foldWidth(line.slice(label.length, label.length + HEADING_LENGTH_MAX))
  const isShort = line.length <= HEADING_LENGTH_MAX
  const words = rest.replace(NOTES, '').trim()

  if (label.kind === 'supplement')
    return isShort && /^[\d .:년월일제호,-]*$/.test(words) ? line.length : 0
  if (label.kind === 'article') {
    const title = BRACKETED_TITLE.exec(rest)?.[0]
    if (title && !/^ *\(\w{1,2}\)$/.test(title)) {
      return REFERENCE.test(rest.slice(title.length)) ? 0 : label.length + title.length
    }
    const firstParagraph = rest.indexOf('①')
    if (firstParagraph >= 0 && isTitle(rest.slice(0, firstParagraph), label)) {
      return label.length + firstParagraph
    }
  }
  if (REFERENCE.test(words) || (label.kind === 'annex' && AMENDS_ANNEX.test(words))) return 0
  if (isShort && isTitle(words, label)) return line.length
  if (label.kind !== 'article' || rest[0] === '(') return 0

  // `Article 4. Leave. Employees may…`, or an article with no title, known by its number alone.
  const runIn = /^[.:] (?:[A-Z][\w,'-]*(?: [\w,'-]+){0,4}[.:](?= |$))?/.exec(rest)?.[0]
  if (runIn) return label.length + runIn.length
  return isNextArticle ? label.length : 0
}

export function isContentsEntry(line: string): boolean {
  return CONTENTS_ENTRY.test(line.slice(-20))
}

function isTitle(words: string, label: Label): boolean {
  const language = /^[A-Z]/.test(label.name) ? 'english' : 'korean'
  return words.length <= TITLE_LENGTH_MAX[language] && !SENTENCE_END.test(words)
}
