import type { Line } from './lines.js'
import type { Span } from './types.js'

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const DAY = String.raw`\d{4}(?:년 ?|[.-] ?)\d{1,2}(?:월 ?|[.-] ?)\d{1,2}[일.]?|\d{1,2} [A-Z][a-z]{2,8} \d{4}|[A-Z][a-z]{2,8} \d{1,2}, \d{4}`
const FROM = new RegExp(
  String.raw`(${DAY})\)? ?(?:부터|자로|시행)|(?:[Ff]rom|[Ee]ffective|[Ss]tarting|[Aa]s of|시행일 ?[:：]) (${DAY})`,
)
const UNTIL = new RegExp(`(${DAY}) ?까지|(?:[Uu]ntil|[Tt]hrough|~) ?(${DAY})`)
/** A line whose dates are those of the whole notice. */
const ABOUT_ALL =
  /다음 사항|다음과 같이|아래|적용 ?기간|시행일 ?[:：]|이 조치|following|below|these changes/i
const TEMPORARY = /한시|적용 ?기간|까지만|temporar/i
const REJECTED = /부결|채택(?:하지|되지) 않|\b(?:not adopted|was rejected)\b/i

/** When what a span says applies, as far as its section tells. Days are written 2026-03-01. */
export interface Validity {
  readonly from: string | undefined
  readonly until: string | undefined
  /** It was proposed in a meeting, and not adopted. */
  readonly isRejected: boolean
}

/** Returns a function for the spans of these lines. */
export function validityIn(lines: readonly Line[]): (span: Span) => Validity {
  const general = lines.flatMap(({ text }) => (ABOUT_ALL.test(text) ? text : [])).join('\n')
  const [from, until] = [
    dayIn(general, FROM),
    TEMPORARY.test(general) ? dayIn(general, UNTIL) : undefined,
  ]
  return ({ kind, text, label, pieces }) => {
    const shown = pieces.map((piece) => piece.text).join('\n')
    const own = kind === 'list' ? label : `${text}\n${label}`
    return {
      from: dayIn(own, FROM) ?? from,
      until: (TEMPORARY.test(own) ? dayIn(own, UNTIL) : undefined) ?? until,
      isRejected: REJECTED.test(shown),
    }
  }
}

function dayIn(text: string, pattern: RegExp): string | undefined {
  const [, korean, english] = pattern.exec(text) ?? []
  const written = korean ?? english
  if (!written) return undefined
  const numbers = written.match(/\d+/g) ?? []
  const month = MONTHS.indexOf(/[a-z]{3}/i.exec(written)?.[0].toLowerCase() ?? '') + 1
  const parts = month > 0 ? [numbers[1], month, numbers[0]] : numbers
  return parts.length === 3
    ? parts.map((part) => String(part).padStart(2, '0')).join('-')
    : undefined
}
