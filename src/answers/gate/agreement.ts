import type { Reading } from './terms.js'

const pairs = (list: string) => new Set(list.split(', '))

/** Roles that a rewording may exchange. Any other change moves a direction or a bound. */
const EXCHANGEABLE = pairs(
  '/topic, /subject, /object, /of, /at, /towards, /(of), /(for), (for)/(of), ' +
    'subject/topic, object/topic, of/topic, at/topic, at/towards',
)

export interface Setting {
  /** Whether the answer is a value, not yes or no. */
  readonly asksValue: boolean
  readonly isChoice: boolean
}

/** How two readings of one stem differ in meaning, if they do. */
export function disagreement(left: Reading, right: Reading, setting: Setting): string | undefined {
  if (left.negated !== right.negated) return 'negation'
  if (left.limit !== right.limit) return 'limit'
  if (!rolesAgree(left, right, setting)) return 'role'
  if (differ(left.voice, right.voice) && !setting.isChoice) return 'voice'
  if ([left.voice, right.voice].sort().join() === 'become,do') return 'voice'
  if (!modalsAgree(left, right, setting)) return 'permission or duty'
  if (differ(left.aspect, right.aspect)) return 'tense'
  if (left.past !== right.past && (left.past ? right : left).aspect !== 'done') return 'tense'
  if (differ(left.link, right.link) && [left.link, right.link].sort().join() !== 'main,modifier') {
    return 'condition'
  }
  return undefined
}

function differ(left: string | undefined, right: string | undefined): boolean {
  return left !== undefined && right !== undefined && left !== right
}

function rolesAgree(left: Reading, right: Reading, { isChoice }: Setting): boolean {
  const roles = [left.role ?? '', right.role ?? ''].sort()
  if (roles[0] === roles[1] || EXCHANGEABLE.has(roles.join('/'))) return true
  // The alternatives are listed (A와 B 중) or asked in turn (A가 크나요, B가 크나요).
  return isChoice && roles.includes('and') && !roles.some((role) => /from|until|than/.test(role))
}

/** "When do I apply?" and "When must I apply?" have one answer; "Do I?" and "Must I?" do not. */
function modalsAgree(left: Reading, right: Reading, { asksValue }: Setting): boolean {
  if (left.modal === right.modal) return true
  const modals = [left.modal ?? '', right.modal ?? ''].sort().join('/')
  if (asksValue) return modals !== 'can/must' && !left.negated
  const plain = left.modal ? right : left
  return modals === '/can' && !left.negated && (plain.voice === 'become' || plain.stem === '받다')
}
