import type { Calibration } from './calibrate.js'

const BAR_WIDTH = 24
const COUNT_WIDTH = 6

/** The thresholds, what they rest on, and the two distributions, for a terminal. */
export function renderCalibration(calibration: Calibration): string {
  const { top, bottom, same, different, skipped, limiting, bands } = calibration
  const most = Math.max(...bands.flatMap((band) => [band.same.pairs, band.different.pairs]))
  const bar = ({ pairs, passGuard }: Calibration['different']) => {
    const cells = (count: number) => Math.ceil((count / most) * BAR_WIDTH)
    const drawn = '#'.repeat(cells(passGuard)).padEnd(cells(pairs), '.')
    return `${String(pairs).padStart(COUNT_WIDTH)} ${drawn.padEnd(BAR_WIDTH)}`
  }
  const bandOf = (cosine: number) => bands.find(({ from }) => cosine >= from)
  const rows = bands.map((band) => {
    const marks = [band === bandOf(top) && 'top', band === bandOf(bottom) && 'bottom']
    const named = marks.filter(Boolean).join(', ')
    const label = band.from < 0 ? 'lower' : `${band.from.toFixed(2)}+`
    return `${label} ${bar(band.same)}${bar(band.different)}${named && ` < ${named}`}`.trimEnd()
  })

  return [
    `Top threshold ${top.toFixed(3)}, bottom threshold ${bottom.toFixed(3)}.`,
    `Instant: ${same.instant} of ${same.pairs} same pairs, 0 of ${different.pairs} different pairs.`,
    `With ${percent(calibration.confidence)} confidence, at most ` +
      `${percent(calibration.falseInstantBound)} of different pairs like these would be instant.`,
    ...(skipped > 0 ? [`Skipped: ${skipped} pairs that are repeats or equal questions.`] : []),
    '',
    `${'cosine'.padEnd(COUNT_WIDTH + 7)}${'same'.padEnd(BAR_WIDTH + COUNT_WIDTH + 1)}different`,
    ...rows,
    '# the guard lets the pair by   . the guard objects',
    ...(limiting.length > 0
      ? ['', 'The nearest different pairs that the guard lets by (check their labels):']
      : []),
    ...limiting.map(({ similarity, line, q1, q2 }) =>
      `${similarity.toFixed(3)}  line ${line}: ${q1} | ${q2}`.replace(/\p{Cc}/gu, ' '),
    ),
  ].join('\n')
}

function percent(share: number): string {
  return `${Number((share * 100).toPrecision(2))}%`
}
