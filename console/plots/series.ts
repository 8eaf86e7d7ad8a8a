import type { EmbeddingCount, Statistics } from '../api/types.js'
import { t } from '../shell/words.js'
import type { Data, Series } from './drawing.js'

type Day = Statistics['days'][number]

const DAY_MS = 86_400_000
/** The least width of the similarity axis, in hundredths. */
const BINS_MIN = 40

function byPath(valuesOf: (path: Day['path']) => Series['values']): Series[] {
  const paths = [
    ['cache_exact', t('캐시', 'Cache'), 'grey'],
    ['gate_instant', t('검증된 답변', 'Verified'), 'green'],
    ['gate_hint', t('검색과 힌트', 'Search with a hint'), 'amber'],
    ['gate_rag', t('검색', 'Search'), 'blue'],
  ] as const
  return paths.map(([path, name, colour]) => ({ name, colour, values: valuesOf(path) }))
}

function localDay(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}

/** The period's days, and any beside them that the server's time zone or a part of a day adds. */
function daysOf(length: number, recorded: readonly string[]): { days: string[]; labels: string[] } {
  const today = Date.parse(localDay(new Date()))
  const period = Array.from({ length }, (_, back) =>
    new Date(today - back * DAY_MS).toISOString().slice(0, 10),
  )
  const days = [...new Set([...period, ...recorded])].sort()
  return { days, labels: days.map((day) => `${Number(day.slice(5, 7))}/${Number(day.slice(8))}`) }
}

export function daily(
  statistics: Statistics,
  length: number,
  shape: Data['shape'],
  measure: (day: Day) => number,
): Data {
  const { days, labels } = daysOf(
    length,
    statistics.days.map(({ day }) => day),
  )
  const values = new Map(
    statistics.days.map((row) => [row.day + row.path, Math.round(measure(row))]),
  )
  return { shape, labels, series: byPath((path) => days.map((day) => values.get(day + path))) }
}

export function similarities({ similarities: bins, thresholds }: Statistics): Data {
  const hundredths = (similarity: number): number => Math.round(similarity * 100)
  const seen = [...bins.map(({ similarity }) => similarity), thresholds?.bottom ?? 1].map(
    hundredths,
  )
  const first = Math.min(100 - BINS_MIN, ...seen.map((bin) => bin - 2))
  const axis = Array.from({ length: 101 - first }, (_, at) => first + at)
  const values = new Map(bins.map((bin) => [hundredths(bin.similarity) + bin.path, bin.answers]))
  const rule = (name: string, value: number) => ({
    name: value > 1 ? `${name} > 1` : `${name} ${value.toFixed(3)}`,
    at: Math.min(1, value) * 100 - first,
  })
  return {
    shape: 'bars',
    labels: axis.map((bin) => (bin / 100).toFixed(2)),
    series: byPath((path) => axis.map((bin) => values.get(bin + path))).slice(1),
    rules: thresholds
      ? [
          rule(t('즉답 기준', 'Instant'), thresholds.top),
          rule(t('힌트 기준', 'Hint'), thresholds.bottom),
        ]
      : [],
  }
}

export function embeddings(hours: readonly EmbeddingCount[], length: number): Data {
  const sums = new Map<string, { made: number; spared: number }>()
  for (const { hour, made, spared } of hours) {
    const day = localDay(new Date(hour))
    const sum = sums.get(day) ?? { made: 0, spared: 0 }
    sums.set(day, { made: sum.made + made, spared: sum.spared + spared })
  }
  const { days, labels } = daysOf(length, [...sums.keys()])
  return {
    shape: 'bars',
    labels,
    series: [
      {
        name: t('새로 만듦', 'Made'),
        colour: 'blue',
        values: days.map((day) => sums.get(day)?.made),
      },
      {
        name: t('재사용', 'Spared'),
        colour: 'green',
        values: days.map((day) => sums.get(day)?.spared),
      },
    ],
  }
}
