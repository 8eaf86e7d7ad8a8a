import type { Matches, SubjectWord } from '../../analysis/meaning/subject.js'
import type { Wording } from '../../analysis/meaning/wording.js'
import type { Focus } from '../focus.js'
import type { Features } from './model.js'

const FOUND = 0.65
const FOUND_IN_CONTEXT = 0.55
const TELLING = 0.5
const ASKS_WHICH = /(?:어느|무슨|어떤|\bwhich|\bwhat) $/
const ASKING_NEXT = /^\S{0,2} (?:뭐|무엇|어디|누구|얼마|몇|며칠|언제|어떻게)/
/** A grade or a code: 5급, 2등, L6, level 5. */
const GRADE =
  /\d+(?:급|등급?|호차|종|단계|년차|순위)|\b(?:level|grade|tier|band) \d+|\b[a-z]{1,4}-?\d{1,4}\b/g

/** Signs that a text is about a neighbour of what was asked, although most words match. */
export function nearMisses(
  texts: readonly Wording[],
  { alike }: Matches,
  { subject, weights, ownWeights, question }: Focus,
  brevity: number,
): Features {
  const { words, wording } = subject
  const isFound = (at: number) => (alike[at] ?? 0) >= FOUND
  const lackOf = (at: number) =>
    words[at]?.isNoun && !isFound(at) ? brevity * (weights[at] ?? 0) : 0
  const isCompound = (first?: SubjectWord, second?: SubjectWord) =>
    first?.isNoun && second?.isNoun && second.start - first.end <= 1
  const most = (lack: (word: SubjectWord, at: number) => number) => Math.max(0, ...words.map(lack))
  const hasOwnModifier = ({ key }: SubjectWord) =>
    texts.some((text) =>
      text.words.some(
        (word, at) => word.key === key && word.start - (text.words[at - 1]?.end ?? -2) <= 1,
      ),
    )

  const stated = texts.flatMap(({ folded }) => folded.match(GRADE) ?? [])
  const shapeOf = (grade: string) => grade.replace(/\d+/, '0')
  const isOtherGrade = (grade: string) =>
    !stated.includes(grade) && stated.some((other) => shapeOf(other) === shapeOf(grade))
  const newNouns = words.flatMap(({ isNoun }, at) =>
    isNoun && (ownWeights[at] ?? 0) >= TELLING ? at : [],
  )
  const repeats = newNouns.length > 0 && newNouns.every((at) => (alike[at] ?? 0) < FOUND_IN_CONTEXT)
  return {
    // "그럼 학자금은요?" would get the earlier question's answer again.
    ignoresFollowUp: Number(question.earlier.length > 0 && repeats),
    // 입찰 보증금 was asked, and the text has 계약 보증금.
    otherModifier: most((word, at) => {
      const next = words[at + 1]
      return next && isCompound(word, next) && hasOwnModifier(next) ? lackOf(at) : 0
    }),
    // 시험 과목 was asked, and the text has only 시험.
    headMissing: most((word, at) =>
      isCompound(words[at - 1], word) && isFound(at - 1) ? lackOf(at) : 0,
    ),
    // The 은행 of "어느 은행이에요?", or the 과목 of "과목 뭐예요?".
    askedNounMissing: most(({ start, end }, at) =>
      ASKS_WHICH.test(wording.folded.slice(0, start)) || ASKING_NEXT.test(wording.folded.slice(end))
        ? lackOf(at)
        : 0,
    ),
    otherGrade: Number(wording.folded.match(GRADE)?.some(isOtherGrade) ?? false),
  }
}
