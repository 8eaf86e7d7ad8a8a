import type { Match, Placed } from './terms.js'

const SIDES = [0, 1] as const
type Side = (typeof SIDES)[number]

/**
 * Two words whose exchange of places may change who does what, or which way. Order may change
 * only where grammar shows that each word kept its part.
 */
export function exchanged(
  matches: readonly Match[],
  isChoice: boolean,
): [Match, Match] | undefined {
  const parts = [partsOf(matches, 0), partsOf(matches, 1)] as const
  const keepsOwnPart = (moved: Match, other: Match) => {
    const part = parts[0].get(moved)
    return (
      part !== undefined &&
      part === parts[1].get(moved) &&
      SIDES.every((side) => parts[side].get(other) !== part)
    )
  }

  for (const one of matches) {
    for (const other of matches) {
      const isFlipped = before(one, other, 0) && before(other, one, 1)
      if (!isFlipped) continue
      const isHarmless = isChoice
        ? !takeEachOthersPlace(one, other, matches)
        : keepsOwnPart(one, other) ||
          keepsOwnPart(other, one) ||
          isMovedVerb(one, other) ||
          isMovedVerb(other, one) ||
          areListed(one, other) ||
          isCompound(one, other)
      if (!isHarmless) return [one, other]
    }
  }
  return undefined
}

function before(one: Match, other: Match, side: Side): boolean {
  return one.sides[side].at < other.sides[side].at
}

function justBefore(one: Match, other: Match, side: Side): boolean {
  return one.sides[side].at + 1 === other.sides[side].at
}

/** The part that each word's phrase plays. A Korean phrase ends in the word that shows it. */
function partsOf(matches: readonly Match[], side: Side): Map<Match, string | undefined> {
  const parts = new Map<Match, string | undefined>()
  let part: string | undefined
  for (const match of matches.toSorted((a, b) => b.sides[side].at - a.sides[side].at)) {
    const { role, link, stem } = match.sides[side]
    const isEnglish = role?.startsWith('(') || (!role && !/[가-힣\d]/.test(stem))
    if (isEnglish) part = link ?? role
    else if (link && link !== 'modifier') part = link === 'main' ? undefined : link
    else if (role && role !== 'of') part = role
    parts.set(match, part)
  }
  return parts
}

/** 어떤 서류가 필요한가요, 필요한 서류는. */
function isMovedVerb(verb: Match, other: Match): boolean {
  const links = verb.sides.map(({ link }) => link).sort()
  const isVerb = ({ link, voice, stem }: Placed) => link && (voice || stem.endsWith('다'))
  return links[0] === 'main' && links[1] !== undefined && !other.sides.some(isVerb)
}

/** 연차와 반차, 반차와 연차. */
function areListed(one: Match, other: Match): boolean {
  const { role } = one.sides[0]
  const areNeighbours = justBefore(one, other, 0) && justBefore(other, one, 1)
  return areNeighbours && (role === 'and' || role === 'or') && other.sides[1].role === role
}

/** The limit for meals, the meal limit. */
function isCompound(one: Match, other: Match): boolean {
  const isOf = ({ role }: Placed) => role === '(of)' || role === '(for)'
  const fits = (head: Match, qualifier: Match, side: Side) =>
    isOf(qualifier.sides[side]) &&
    qualifier.sides.some((reading) => !reading.role) &&
    !head.sides.some(({ role }) => role)
  const areNeighbours = justBefore(one, other, 0) && justBefore(other, one, 1)
  return areNeighbours && (fits(one, other, 0) || fits(other, one, 1))
}

/** Alternatives may change places, but only whole: 연차 3일과 병가 5일 is not 연차 5일과 병가 3일. */
function takeEachOthersPlace(one: Match, other: Match, matches: readonly Match[]): boolean {
  const neighbours = (match: Match, side: Side) => {
    const isJoined = ({ role, link }: Placed) => (!role || role === 'of') && link !== 'main'
    return matches
      .filter((next) => justBefore(match, next, side) && isJoined(match.sides[side]))
      .map((next) => next.sides[0].stem)
      .join()
  }
  const [first, second] = [neighbours(one, 0), neighbours(other, 0)]
  if (first === second) return false
  return (
    first !== '' && first === neighbours(other, 1) && second !== '' && second === neighbours(one, 1)
  )
}
