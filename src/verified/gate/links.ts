// Compares two questions by the words that they share, and leaves it to the caller what to make of
// the rest. Unlike the word-for-word comparison in guard.ts, a word may be repeated, and only the
// grammar that changes an answer counts.
import { disagreement, type Setting } from './agreement.js'
import { changesPart, isPerson } from './korean/roles.js'
import { crossed, endsEarly, listAlike, mayBeLongerNoun, swapsActor } from './order.js'
import { type Placed, type Term, type TermPair, VERB_MARK, type WordReading } from './terms.js'

const DATED =
  /^(?:오늘|내일|모레|어제|그제|올해|작년|내년|지난|이번|다음|지금|요즘|최근)(?:[주달해]|학기|주말)?$/
/** Adverbs and words of time, which mean the same wherever they stand. */
const ADVERB = /^(?:가장|더|많이|자주|주로|보통)$/
const TIME = /^(?:[주달]|주말|오전|오후|아침|저녁|낮|밤|.요일)$/
/** These relate the word before them to the rest: 휴직 중 교육, 교육 중 휴직. */
const RELATING =
  /^(?:이?[전후]|뒤|중|외|이외|이[상하내]|미만|초과|말고|대신|없이|빼고|제외|포함|동안|기준|당|별|대비)$/
const PLAIN_ROLES = /^(?:|topic|subject|object|of|at|and)$/
const OPEN_LINKS = /^(?:main|modifier|noun|manner|purpose)$/

export interface Link extends TermPair {
  /** Whether it names a time relative to today. */
  readonly isDated: boolean
}

export interface Linked {
  readonly links: readonly Link[]
  /** Each question's words that the other lacks. */
  readonly unlinked: readonly [Term[], Term[]]
  /** How a shared word differs in meaning, if one does. */
  readonly contrast?: string
}

export function linkTerms(left: readonly Term[], right: readonly Term[], setting: Setting): Linked {
  const hasPeople = [...left, ...right].some(({ readings }) => readings.some(isPerson))
  const differ = (own: WordReading, other: WordReading) =>
    contrastOf(own, other, setting, hasPeople)
  const links: Link[] = []
  const unlinked: [Term[], Term[]] = [[], []]
  const taken = new Set<number>()
  let contrast: string | undefined

  for (const [at, term] of left.entries()) {
    const found = counterpartsOf(term, right, differ)
    const best = found.find((one) => !one.contrast && !taken.has(one.at))
    if (best) {
      taken.add(best.at)
      const sides = [
        { ...best.own, at },
        { ...best.other, at: best.at },
      ] as const
      links.push({ text: term.text, sides, isDated: DATED.test(best.own.stem) })
    } else if (found.length === 0 || isNumber(term)) unlinked[0].push(term)
    else if (found.every((one) => one.contrast)) contrast ??= found[0]?.contrast
  }
  for (const [at, term] of right.entries()) {
    if (taken.has(at)) continue
    const found = counterpartsOf(term, left, differ)
    if (found.length === 0 || isNumber(term)) unlinked[1].push(term)
    else if (found.every((one) => one.contrast)) contrast ??= found[0]?.contrast
  }
  if (links.some((link) => (setting.isChoice ? swapsActor : changesPart)(link, links)))
    contrast ??= 'role'
  return { links, unlinked, ...(contrast && { contrast }) }
}

/** 폐기 and 폐지 are two nouns, but 묻나 and 묻지 end a sentence, and so are one verb. */
function endSentences(own: WordReading, other: WordReading): boolean {
  return /^main\/(?:main|modifier)$/.test([own.link, other.link].sort().join('/'))
}

function isNumber({ text }: Term): boolean {
  return /\d/.test(text)
}

/** For each of `others` that shares a stem, the readings that agree best. */
function counterpartsOf(
  term: Term,
  others: readonly Term[],
  differ: (own: WordReading, other: WordReading) => string | undefined,
) {
  return others.flatMap(({ readings }, at) => {
    const shared = term.readings.flatMap((own) =>
      readings
        .filter((other) => own.stem === other.stem)
        .map((other) => ({ at, own, other, contrast: differ(own, other) })),
    )
    const sure = shared.filter(({ own, other }) => !(own.weak && other.weak))
    const pairs =
      sure.length > 0 ? sure : shared.filter(({ own, other }) => endSentences(own, other))
    pairs.sort((one, next) => doubt(one.own, one.other) - doubt(next.own, next.other))
    return pairs.find(({ contrast }) => !contrast) ?? pairs[0] ?? []
  })
}

/** The shortest stem explains most. Of two as short, a verb's is likelier than a noun's. */
export function doubt({ stem, role }: WordReading, other: WordReading): number {
  return stem.length - (stem.endsWith(VERB_MARK) ? 1.5 : 0) + (role === other.role ? 0 : 0.25)
}

/** As `disagreement`, once the grammar that an open question may vary is left out of both. */
function contrastOf(own: WordReading, other: WordReading, setting: Setting, hasPeople: boolean) {
  const both = [own, other]
  const without = new Set<keyof WordReading>()
  const isInside = /[안내속중]$/.test(own.stem)
  const isPlain = ({ role = '' }: WordReading) =>
    PLAIN_ROLES.test(role) ||
    (role === 'in or from' && isInside) ||
    (role === 'or' && setting.isChoice)
  if (setting.asksValue || setting.isChoice) {
    if (both.every(isPlain) && (setting.isChoice || !both.some(({ role }) => role === 'and')))
      without.add('role')
    if (
      both.every(
        ({ link = 'main' }) => OPEN_LINKS.test(link) || (setting.isChoice && link !== 'even if'),
      )
    )
      without.add('link')
    if (both.some(({ modal }) => modal)) without.add('aspect')
    if (!hasPeople) without.add('voice')
  }
  const [left, right] = both.map((reading) =>
    Object.fromEntries(
      Object.entries(reading).filter(([key]) => !without.has(key as keyof WordReading)),
    ),
  ) as unknown as [WordReading, WordReading]
  return disagreement(left, right, setting)
}

/** Why the order of the shared words may change the meaning, if it may. */
export function reordering(links: readonly Link[], isChoice: boolean): string | undefined {
  const ordered = [0, 1].map((side) =>
    links.toSorted((one, other) => at(one, side) - at(other, side)),
  )
  const beside = (link: Link, step: number) =>
    new Set(ordered.map((side) => side[side.indexOf(link) + step])).size === 1
  const loose = links.find((link) => {
    const { stem } = link.sides[0]
    return /\d/.test(stem)
      ? !beside(link, 1)
      : RELATING.test(stem) && !isChoice && !beside(link, -1)
  })
  if (loose) return loose.text
  const swapped = crossed(links.filter((link) => !isMovable(link)))
  if (swapped || isChoice) return swapped?.[0]?.text
  const odd = links.find((link) =>
    [endsEarly, mayBeLongerNoun, changesHead].some((is) => is(link, links)),
  )
  if (odd || !listAlike(links)) return odd?.text ?? 'and'
  for (const one of links) {
    for (const other of links) {
      if (one !== other && tradeRoles(one, other)) return one.text
      const isFlipped = at(one, 0) < at(other, 0) && at(one, 1) > at(other, 1)
      if (isFlipped && !mayPass(one, other)) return one.text
    }
  }
  return undefined
}

/** 협력사 직원은 식당을, 직원은 협력사 식당을: the noun has left one head for another. */
function changesHead(link: Link, links: readonly Link[]): boolean {
  if (isMovable(link) || link.sides.some(({ role = 'of', link }) => role !== 'of' || link))
    return false
  const [was, is] = [0, 1].map((side) =>
    links.find((next) => at(next, side) === at(link, side) + 1),
  )
  const isNoun = (head: Link) => head.sides.some(({ link }) => !link) && !isMovable(head)
  const hasPassed = was && is && (at(was, 1) < at(link, 1) || at(is, 0) < at(link, 0))
  return Boolean(hasPassed && isNoun(was) && isNoun(is))
}

/** 연차를 병가가 대체하다, 연차가 병가를 대체하다. */
function tradeRoles({ sides: [was, is] }: Link, { sides }: Link): boolean {
  const isCase = ({ role }: Placed) => role === 'subject' || role === 'object' || role === 'at'
  return (
    was.role !== is.role &&
    [was, is].some(isCase) &&
    sides[0].role === is.role &&
    sides[1].role === was.role &&
    Boolean(was.role && is.role)
  )
}

function at(link: Link, side: number): number {
  return (link.sides[side] as Placed).at
}

function isMovable({ isDated, sides }: Link): boolean {
  return isDated || TIME.test(sides[0].stem) || ADVERB.test(sides[0].stem)
}

function mayPass(one: Link, other: Link): boolean {
  const isVerb = ({ sides }: Link) =>
    sides.some(({ link, voice, stem }) => link && (voice || stem.endsWith(VERB_MARK)))
  const isMain = ({ sides }: Link) => sides.some(({ link }) => link === 'main')
  const [verb, second] = [one, other].filter(isVerb)
  // A phrase that passes a subordinate verb has entered or left that verb's clause.
  if (verb)
    return (
      !second &&
      (isMain(verb) || (verb.sides[0].link === 'modifier' && [one, other].some(isMovable)))
    )
  const hasAdverb = [one, other].some(({ sides }) => ADVERB.test(sides[0].stem))
  if (isMovable(one) !== isMovable(other) || (hasAdverb && isMovable(one))) return true
  const isMarked = ({ sides: [left, right] }: Link) =>
    left.role === right.role && left.role !== undefined && left.role !== 'of'
  const isSameRole = one.sides[0].role === other.sides[0].role
  if ([one, other].some(isMarked)) return !isSameRole
  // Unmarked nouns are told apart by their order alone: 교육 출장, 출장 교육.
  const isTopic = ({ sides }: Link) => sides.some(({ role }) => role === 'topic')
  const swapsTopic = isTopic(one) && isTopic(other)
  return (
    !swapsTopic &&
    [one, other].some(isTopic) &&
    ![one, other].some(({ sides }) => isPerson(sides[0])) &&
    [0, 1].some((side) => Math.abs(at(one, side) - at(other, side)) > 1)
  )
}
