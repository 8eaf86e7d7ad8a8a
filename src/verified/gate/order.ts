import { changesPart } from './korean/roles.js'
import { type Placed, type TermPair, VERB_MARK } from './terms.js'

const SIDES = [0, 1] as const
type Side = (typeof SIDES)[number]
type Parts = ReadonlyMap<TermPair, string | undefined>

/** Why the same words, arranged as they are in the two questions, may mean different things. */
export function rearrangement(matches: readonly TermPair[], isChoice: boolean): string | undefined {
  const pair = isChoice ? crossed(matches) : exchanged(matches)
  if (pair) return `${pair.map(({ text }) => `"${text}"`).join(' and ')} have changed places.`
  const checks = isChoice
    ? [swapsActor]
    : [losesPreposition, endsEarly, mayBeLongerNoun, changesPart]
  const odd = matches.find((match) => checks.some((isOdd) => isOdd(match, matches)))
  if (odd) return `The questions differ in role at "${odd.text}".`
  return isChoice || listAlike(matches)
    ? undefined
    : 'Only one question joins its words with "and".'
}

/** Alternatives shed their particles when they are listed (팀장과 파트장 중), but keep their part. */
export function swapsActor(match: TermPair, matches: readonly TermPair[]): boolean {
  const isMarked = ({ role = '' }: Placed) => /^(?:subject|topic|object)$/.test(role)
  return match.sides.every(isMarked) && changesPart(match, matches)
}

/** Who pays for the contractor is not who pays the contractor. */
function losesPreposition(match: TermPair, matches: readonly TermPair[]): boolean {
  const [left, right] = match.sides
  return left.preposition !== right.preposition && !matches.some((head) => isCompound(head, match))
}

/** Before the end of a question, 업무일지 and 설립인가 are nouns, not forms of 업무 and 설립. */
export function endsEarly(match: TermPair, matches: readonly TermPair[]): boolean {
  const isLast = (side: Side) => matches.every((other) => at(other, side) <= at(match, side))
  return (
    match.sides.some(({ link }) => !link) &&
    SIDES.some((side) => match.sides[side].link === 'main' && !isLast(side))
  )
}

/** Before another noun, 조직도 and 판매가 need not be 조직 and 판매 with a particle. */
export function mayBeLongerNoun(match: TermPair, matches: readonly TermPair[]): boolean {
  const isNoun = ({ role, link, stem }: Placed) => (role || !link) && /^[가-힣]{2,}$/.test(stem)
  const next = matches.find((other) =>
    SIDES.every((side) => at(other, side) === at(match, side) + 1),
  )
  return (
    match.sides.some(({ mayBeWhole }) => mayBeWhole) &&
    match.sides.some(({ role }) => !role || role === 'of') &&
    Boolean(next?.sides.every(isNoun))
  )
}

/** 와 may move within a list, or stand for 에 (메일과 연동, 메일에 연동), but not come or go. */
export function listAlike(matches: readonly TermPair[]): boolean {
  const lists = matches.filter(({ sides }) => sides.every(({ role }) => role !== 'at'))
  const count = (side: Side) => lists.filter(({ sides }) => sides[side].role === 'and').length
  return count(0) === count(1)
}

/** Order may change only where grammar shows that each word kept its part. */
function exchanged(matches: readonly TermPair[]): TermPair[] | undefined {
  const parts = SIDES.map((side) => partsOf(matches, side))
  const mayPass = (moved: TermPair, other: TermPair) =>
    keepsItsPart(moved, other, parts) || isMovedVerb(moved, other) || isCompound(moved, other)

  for (const one of matches) {
    for (const other of matches) {
      const isFlipped = at(one, 0) < at(other, 0) && at(one, 1) > at(other, 1)
      if (isFlipped && !mayPass(one, other) && !mayPass(other, one) && !areListed(one, other)) {
        return [one, other]
      }
    }
  }
  return undefined
}

function at(match: TermPair, side: Side): number {
  return match.sides[side].at
}

function areNeighbours(one: TermPair, other: TermPair): boolean {
  return SIDES.every((side) => Math.abs(at(one, side) - at(other, side)) === 1)
}

function isVerb({ link, voice, stem }: Placed): boolean {
  return link !== undefined && (voice !== undefined || stem.endsWith(VERB_MARK))
}

/** The part that each word's phrase plays. A Korean phrase ends in the word that shows it. */
function partsOf(matches: readonly TermPair[], side: Side): Parts {
  const parts = new Map<TermPair, string | undefined>()
  let part: string | undefined
  for (const match of matches.toSorted((one, other) => at(other, side) - at(one, side))) {
    const { role, link, preposition, stem } = match.sides[side]
    if (preposition || !(role || /[가-힣\d]/.test(stem))) part = link ?? preposition
    else if (link && link !== 'modifier') part = link === 'main' ? undefined : link
    else if (role && role !== 'of' && role !== 'and') part = role
    parts.set(match, part)
  }
  return parts
}

/** A phrase that passes a verb may have entered or left that verb's clause. */
function keepsItsPart(moved: TermPair, other: TermPair, parts: readonly Parts[]): boolean {
  const part = parts[0]?.get(moved)
  const isOwn = parts.every((side) => side.get(moved) === part && side.get(other) !== part)
  return part !== undefined && isOwn && ![...moved.sides, ...other.sides].some(isVerb)
}

/** 어떤 서류가 필요한가요, 필요한 서류는. */
function isMovedVerb(verb: TermPair, other: TermPair): boolean {
  const [first, second] = verb.sides.map(({ link }) => link).sort()
  return first === 'main' && second !== undefined && !other.sides.some(isVerb)
}

/** 연차와 반차, 반차와 연차. */
function areListed(one: TermPair, other: TermPair): boolean {
  const areJoined = one.sides[0].role === 'and' && other.sides[1].role === 'and'
  return areJoined && areNeighbours(one, other) && ![...one.sides, ...other.sides].some(isVerb)
}

/** The limit for meals, the meal limit. */
function isCompound(head: TermPair, qualifier: TermPair): boolean {
  const isAfter = (side: Side) => at(qualifier, side) > at(head, side)
  const fits = (side: Side) => /^(?:of|for)$/.test(qualifier.sides[side].preposition ?? '')
  return (
    areNeighbours(head, qualifier) &&
    SIDES.every((side) => isAfter(side) === fits(side) && !head.sides[side].preposition)
  )
}

/** Alternatives may change places, but only whole: 연차 3일과 병가 5일 is not 연차 5일과 병가 3일. */
export function crossed(matches: readonly TermPair[]): TermPair[] | undefined {
  const qualified = (match: TermPair, side: Side) => {
    const { role = 'of', link } = match.sides[side]
    const next = matches.find((other) => at(other, side) === at(match, side) + 1)
    return role === 'of' && link !== 'main' ? next?.sides[0].stem : undefined
  }
  const changed = matches
    .map((match) => ({ match, was: qualified(match, 0), is: qualified(match, 1) }))
    .filter(({ was, is }) => was && is && was !== is)
  for (const { match, was, is } of changed) {
    const other = changed.find((change) => change.was === is && change.is === was)
    if (other) return [match, other.match]
  }
  return undefined
}
