const DATE_LENGTH_MAX = 64
const MONTHS = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
]

const TIME =
  /(?:t|,? )(?:at |오전 ?|오후 ?)?\d{1,2}(?::\d{2}|시)[\d:.+\- 분초]*(?:[ap]m|z|[a-z]{3,4})?$/
const WEEKDAY =
  /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\((?:[월화수목금토일](?:요일)?|[a-z]{3})\)$| [월화수목금토일]요일$/
const QUALIFIER = / ?(?:부터|자|시행|개정|제정|기준)$/
const YEAR_FIRST = /^(\d{4}) ?[-./년年 ] ?(\d{1,2}) ?[-./월月 ] ?(\d{1,2}) ?[.일日]?$/
const COMPACT = /^((?:19|20|21)\d{2})(\d{2})(\d{2})$/
const YEAR_LAST = /^(\d{1,2})[-./] ?(\d{1,2})[-./] ?(\d{4})$/
const MONTH_NAMED = [
  /^(?<month>[a-z]{3,9})\.?[ -](?<day>\d{1,2})(?:st|nd|rd|th)?,?[ -](?<year>\d{4})$/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th|\.)?[ -](?:of )?(?<month>[a-z]{3,9})\.?,?[ -](?<year>\d{4})$/,
  /^(?<year>\d{4})[ -](?<month>[a-z]{3,9})\.?[ -](?<day>\d{1,2})$/,
]

/**
 * The day as YYYY-MM-DD, from the ways people write it. A time is dropped and its zone ignored,
 * so the day is the writer's own. Undefined for what is no day, or could be two (01/02/2026).
 */
export function parseDay(value: unknown): string | undefined {
  if (value instanceof Date) {
    return dayOf(value.getUTCFullYear(), value.getUTCMonth() + 1, value.getUTCDate())
  }
  if (typeof value !== 'string' && typeof value !== 'number') return undefined
  const written = String(value).trim()
  if (written.length > DATE_LENGTH_MAX) return undefined
  const text = written
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(QUALIFIER, '')
    .replace(TIME, '')
    .replace(WEEKDAY, '')

  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text)
  if (yearFirst) return dayOf(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]))

  const yearLast = YEAR_LAST.exec(text)
  if (yearLast) {
    const monthFirst = dayOf(Number(yearLast[3]), Number(yearLast[1]), Number(yearLast[2]))
    const dayFirst = dayOf(Number(yearLast[3]), Number(yearLast[2]), Number(yearLast[1]))
    return monthFirst && dayFirst && monthFirst !== dayFirst ? undefined : (monthFirst ?? dayFirst)
  }

  for (const pattern of MONTH_NAMED) {
    const { year, month, day } = pattern.exec(text)?.groups ?? {}
    if (!month) continue
    return dayOf(Number(year), MONTHS.findIndex((name) => name.startsWith(month)) + 1, Number(day))
  }
  return undefined
}

function dayOf(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day))
  const exists =
    date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day
  return exists && year >= 1000 && year <= 9999 ? date.toISOString().slice(0, 10) : undefined
}
