// A particle may vary on a thing (연차는 쓸 수 있나요, 연차를 쓸 수 있나요), since a thing cannot act.
// On a person or a body, the particle is all that says who acts on whom: 파트장을 징계하다 is not
// 파트장은 징계하다. There is no dictionary, so a word counts as a person by its last syllable, or
// because the verb takes people. A thing that is mistaken for one only costs an instant answer.
import { type Placed, type TermPair, VERB_MARK, type WordReading } from '../terms.js'

/** The syllables that make nouns for people, ranks and bodies: 팀장, 직원, 담당자, 인사팀, 거래처. */
const PERSON_SUFFIX = /.[장원자인사관팀부실직생객주님족처체회단국청조급임석]$/
const PERSON_WORD = new RegExp(
  `(?:${`팀 대표 대리 총무 전무 상무 고문 간부 동료 선배 후배 신입 수습 알바 사람 남편 아내 부모 자녀
  아이 형제 자매 어머니 아버지 학교 은행 경찰 정부 기업 부서 센터 파트 그룹 인턴 멘토 멘티 코치 리드 프로
  스태프 게스트 크루 버디 [니이]저 [리벤]더 [트이]너 렉터 니어 랜서 턴트 전문가 [a-z]{1,3}[omlr]`
    .split(/\s+/)
    .join('|')})$`,
)
/** Everyday nouns that end in one of those syllables by chance. */
const NOT_PERSON =
  /(?:출장|연장|저장|통장|복장|지원|일자|이자|숫자|문자|승인|확인|할인|로그인|퇴사|입사|식사|행사|심사|보관|첨부|납부|여부|분실|회의실|휴직|퇴직|복직|겸직|이직|발생|이번주|다음주|지난주|조회|신청|요청|경조|지급|환급|발급|월급|유급|무급|참석)$/

const TAKES_PEOPLE =
  /^(?:징계|해고|해임|임명|선임|지명|평가|고소|고발|신고|제보|추천|채용|고용|선발|면접|면담|감독|감시|지도|교육|파견|조사|배치|초대|호출|소개|대리|대신|처벌|문책|포상|보호|차별|폭행|괴롭히|자르|뽑|부르|만나|돕|가르치)-?$/

export function isPerson({ stem }: WordReading): boolean {
  return (PERSON_SUFFIX.test(stem) || PERSON_WORD.test(stem)) && !NOT_PERSON.test(stem)
}

function isAction({ stem, voice, modal }: Placed): boolean {
  const isState = /^(?:있|없|되|이|아니)-$/.test(stem)
  return voice === 'do' || modal !== undefined || (stem.endsWith(VERB_MARK) && !isState)
}

/** Whether a word may act in one question and be acted on in the other. */
export function changesPart(match: TermPair, matches: readonly TermPair[]): boolean {
  const [left, right] = match.sides
  if (left.role === right.role) return false
  const others = matches.filter((other) => other !== match)
  const actions = matches.filter(({ sides }) => sides.some(isAction))
  if (actions.length === 0) return false

  const isBefore = (one: TermPair, next: TermPair) =>
    one.sides.every(({ at }, side) => next.sides[side]?.at === at + 1)
  const isObject = (other: TermPair) =>
    other.sides.some(({ role }) => role === 'object') ||
    (!isPerson(other.sides[0]) &&
      other.sides.every(({ role, link }) => !role && !link) &&
      actions.some((action) => isBefore(other, action)))
  const hasOtherObject = others.some(isObject)
  const takesPeople = others.some(({ sides }) => TAKES_PEOPLE.test(sides[0].stem))
  if (!isPerson(left) && !(takesPeople && !hasOtherObject && !actions.includes(match))) return false

  switch ([left.role ?? '', right.role ?? ''].sort().join('/')) {
    case '/of':
    case 'at/towards':
      return false
    // 계약직은 연차를 쓸 수 있나요: with the object taken, 은 can only mark who acts.
    case 'subject/topic':
      return !hasOtherObject
    case '/object':
      return !actions.some((action) => isBefore(match, action))
    default:
      return true
  }
}

/** Whether a word for "who" has another part: 누가 평가하나요, 누구 평가하나요. */
export function asksAnotherPart({ sides: [left, right] }: TermPair): boolean {
  const acts = ({ role }: Placed) => role === 'subject'
  const isPredicate = left.link !== undefined || right.link !== undefined
  return left.stem === 'who' && !isPredicate && acts(left) !== acts(right)
}
