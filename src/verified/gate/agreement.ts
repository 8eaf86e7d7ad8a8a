import { VERB_MARK, type WordReading } from './terms.js'

/** Roles that a rewording may exchange. Any other change moves a direction or a bound. */
const EXCHANGEABLE = new Set(
  `/topic /subject /object /of /at /towards subject/topic object/topic of/topic at/towards
   /and and/at and/of and/topic and/subject and/object`.split(/\s+/),
)
const SAME_LINKS = new Set(['main/modifier', 'given/if'])
/** 기간에 is 기간은, but 회사에 is not 회사는. */
const TIME = /(?:기간|시간|학기|올해|[주일월년날말후전중])$/

export interface Setting {
  /** Whether the answer is a value, not yes or no. */
  readonly asksValue: boolean
  readonly isChoice: boolean
}

/** How two readings of one stem differ in meaning, if they do. */
export function disagreement(
  left: WordReading,
  right: WordReading,
  setting: Setting,
): string | undefined {
  const both = (key: 'role' | 'voice' | 'link' | 'preposition') =>
    [left[key] ?? '', right[key] ?? ''].sort().join('/')
  const clash = (key: 'voice' | 'link' | 'aspect') =>
    left[key] !== undefined && right[key] !== undefined && left[key] !== right[key]

  if (left.negated !== right.negated) return 'negation'
  if (left.limit !== right.limit) return 'limit'
  if (left.role !== right.role && !rolesAgree(both('role'), left, right)) return 'role'
  if (left.preposition !== right.preposition && !/^\/(?:of|for)$/.test(both('preposition'))) {
    return 'role'
  }
  if (clash('voice') && (!setting.isChoice || both('voice') === 'become/do')) return 'voice'
  if (!modalsAgree(left, right, setting)) return 'permission or duty'
  if (clash('aspect')) return 'tense'
  if (left.past !== right.past && (left.past ? right : left).aspect !== 'done') return 'tense'
  if (clash('link') && !SAME_LINKS.has(both('link'))) return 'condition'
  return undefined
}

function rolesAgree(roles: string, left: WordReading, right: WordReading): boolean {
  if (roles === 'at/topic') return TIME.test(left.stem)
  // 정산이 가능한가요, 정산을 할 수 있나요.
  if (roles === 'object/subject') return left.modal === 'can' && right.modal === 'can'
  return EXCHANGEABLE.has(roles)
}

/** "When do I apply?" and "When must I apply?" have one answer; "Do I?" and "Must I?" do not. */
function modalsAgree(left: WordReading, right: WordReading, { asksValue }: Setting): boolean {
  if (left.modal === right.modal) return true
  if (left.negated) return false
  const modals = [left.modal ?? '', right.modal ?? ''].sort().join('/')
  if (asksValue) return modals !== 'can/must'
  const plain = left.modal ? right : left
  return modals === '/can' && (plain.voice === 'become' || plain.stem === `받${VERB_MARK}`)
}
