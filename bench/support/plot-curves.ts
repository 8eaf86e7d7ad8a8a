const [LEFT, TOP, WIDTH, HEIGHT, LEGEND_WIDTH] = [56, 36, 420, 300, 190]
const WRONG_MAX = 0.6
const COLOURS = ['#1558b0', '#c2410c', '#15803d', '#7e22ce', '#a16207', '#0e7490', '#666']

interface Point {
  readonly right: number
  readonly wrong: number
}

export interface Curve {
  readonly name: string
  readonly points: readonly Point[]
  /** At the default threshold. */
  readonly marked: Point
}

/** An SVG of right answers against wrong ones, with a line for each set. */
export function plotCurves(curves: readonly Curve[]): string {
  const title = 'Right against wrong as the threshold moves; a dot marks the default'
  const xOf = (wrong: number) => Math.round(LEFT + (Math.min(wrong, WRONG_MAX) / WRONG_MAX) * WIDTH)
  const yOf = (right: number) => Math.round(TOP + (1 - right) * HEIGHT)
  const text = (x: number, y: number, words: string, more = '') =>
    `<text x="${x}" y="${y + 4}"${more}>${words}</text>`
  const tenths = (count: number) => Array.from({ length: count + 1 }, (_, at) => at)
  const grid = [
    ...tenths(10 * WRONG_MAX).flatMap((at) => [
      `<path d="M${xOf(at / 10)} ${TOP}V${yOf(0)}" stroke="#ddd"/>`,
      text(xOf(at / 10), yOf(0) + 12, `${10 * at}%`, ' text-anchor="middle" fill="#555"'),
    ]),
    ...tenths(10).flatMap((at) => [
      `<path d="M${LEFT} ${yOf(at / 10)}h${WIDTH}" stroke="#ddd"/>`,
      text(LEFT - 6, yOf(at / 10), `${10 * at}%`, ' text-anchor="end" fill="#555"'),
    ]),
  ]
  const lines = curves.flatMap(({ name, points, marked }, at) => {
    const colour = COLOURS[at % COLOURS.length]
    const path = points.map(({ right, wrong }) => `${xOf(wrong)},${yOf(right)}`).join(' ')
    return [
      `<polyline points="${path}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      `<circle cx="${xOf(marked.wrong)}" cy="${yOf(marked.right)}" r="4.5" fill="${colour}"/>`,
      text(LEFT + WIDTH + 14, TOP + 8 + 20 * at, name, ` fill="${colour}" font-weight="600"`),
    ]
  })
  const [width, height] = [LEFT + WIDTH + LEGEND_WIDTH, TOP + HEIGHT + 44]
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    `<title>${title}</title><rect width="${width}" height="${height}" fill="#fff"/>`,
    text(8, 14, title, ' font-size="14" font-weight="600"'),
    ...grid,
    text(LEFT + WIDTH / 2, yOf(0) + 30, 'Wrong, of the answers given', ' text-anchor="middle"'),
    text(
      -yOf(0.5),
      10,
      'Right, of the answerable',
      ' text-anchor="middle" transform="rotate(-90)"',
    ),
    ...lines,
    '</svg>\n',
  ].join('\n')
}
