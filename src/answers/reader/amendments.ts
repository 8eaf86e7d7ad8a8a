import { asksForAmount } from '../../analysis/meaning/asked.js'
import { valuesIn } from '../../analysis/meaning/values.js'
import { wordingOf } from '../../analysis/meaning/wording.js'
import { quantitiesIn } from '../../analysis/quantities.js'
import type { Focus } from '../focus.js'
import type { Choice } from './choices.js'

const ABOUT_CHANGES =
  /바뀌|바뀐|바뀔|변경|예정|앞으로|내년|오른|오르|인상|[12]\d{3}년|\b(?:will|going to|chang\w+|next year|[12]\d{3})\b/i
const ABOUT_THE_PAST =
  /작년|지난|예전|당시|그때|한시|[12]\d{3}년|\b(?:last year|was|were|used to)\b/i
const ABOUT_PROPOSALS =
  /제안|안건|통과|회의|협의회|결정|[하기]로 (?:했|한|됐)|됐|되었|도입|확대|\b(?:propos\w+|meeting|adopted|decided)\b/i
const CHANGE_VERB =
  /인상|인하|변경|조정|완화|강화|확대|축소|단축|연장|상향|하향|올[리립려]|내[리립려]|늘[리립려어]|줄[이입여어]|바[꾸꿉뀌뀝]|→|\b(?:goes|rais\w+|up|down|increas\w+|reduc\w+|chang\w+|lower\w+)\b/i
const TELLING = 0.45

/** The figure that a text replaces, and where it stands. */
export function replacedIn(text: string): { figure: string; start: number } | undefined {
  if (!CHANGE_VERB.test(text)) return undefined
  const values = valuesIn(text)
    .filter((value) => asksForAmount(value))
    .map((value) => ({ ...value, figure: text.slice(value.start, value.end) }))
    .filter(({ figure }) => /\d/.test(figure))
  return values.find(({ start, end, type, unit, figure }) => {
    const others = values.filter(
      (one) => one.figure !== figure && one.type === type && one.unit === unit,
    )
    if (/\bfrom $/.test(text.slice(0, start))) return others.length > 0
    const next = others.find((one) => one.start > start)
    if (!next) return false
    const after = text.slice(end)
    if (/^(?: ?(?:이상|이하|이내))?(?:에서| ?→)/.test(after)) return true
    return /^[을를] /.test(after) && /^으?로 /.test(text.slice(next.end))
  })
}

/** Whether a passage speaks of a change and has a figure of the rule. It is quick, and errs towards yes. */
export function mayReplace(passage: string, rule: string): boolean {
  if (!CHANGE_VERB.test(passage)) return false
  const stated = new Set(quantitiesIn(rule).map(({ value, unit }) => `${value} ${unit}`))
  return quantitiesIn(passage).some(({ value, unit }) => stated.has(`${value} ${unit}`))
}

/** What is announced, has lapsed or was voted down answers only a question about just that. */
export function applies(
  { validity }: Pick<Choice, 'validity'>,
  focus: Focus,
  day: string,
): boolean {
  const text = focus.question.query
  if (validity.from && validity.from > day) return ABOUT_CHANGES.test(text)
  if (validity.until && validity.until < day) return ABOUT_THE_PAST.test(text)
  return !validity.isRejected || ABOUT_PROPOSALS.test(text)
}

/** The notice in force that replaces a figure of this span: "식대를 16만원에서 21만원으로 인상". */
export function amendmentOf<T extends Choice>(
  chosen: T,
  choices: readonly T[],
  day: string,
): T | undefined {
  const stated = quantitiesIn(chosen.span.text)
  if (stated.length === 0) return undefined
  const about = [chosen.chunk.headingPath.at(-1), chosen.span.label, chosen.span.text].join(' / ')
  const { words } = wordingOf(about)
  return choices.find(({ span, chunk, validity }) => {
    if (chunk.sourceKey === chosen.chunk.sourceKey || span.kind === 'list') return false
    if (validity.isRejected || (validity.from ?? day) > day || (validity.until ?? day) < day)
      return false
    const old = quantitiesIn(replacedIn(span.text)?.figure ?? '').at(-1)
    if (!old || !stated.some(({ value, unit }) => value === old.value && unit === old.unit))
      return false
    return wordingOf(`${span.label} / ${span.text}`).words.some(
      ({ key, entry, text }) =>
        !/^\d/.test(text) &&
        (entry?.weight ?? 1) >= TELLING &&
        words.some((word) => word.key === key),
    )
  })
}
