import type { Estimate } from '../../src/evaluation/metrics.js'

const [LABEL_WIDTH, PANEL_WIDTH, GAP, ROW_HEIGHT, TOP] = [150, 150, 28, 24, 64]

/** An SVG with one panel for each set, and in it one interval for each system; the first is ours. */
export function plotIntervals(
  title: string,
  sets: readonly string[],
  systems: readonly string[],
  estimateOf: (set: string, system: string) => Estimate,
): string {
  const yOf = (row: number) => TOP + row * ROW_HEIGHT
  const bottom = yOf(systems.length) - ROW_HEIGHT / 2
  const text = (x: number, y: number, words: string, more = '') =>
    `<text x="${x}" y="${y + 4}"${more}>${words}</text>`

  const panels = sets.flatMap((set, column) => {
    const estimates = systems.map((system) => estimateOf(set, system))
    const least = Math.floor(Math.min(...estimates.map(({ low }) => low)) * 10)
    const most = Math.ceil(Math.max(...estimates.map(({ high }) => high)) * 10)
    const left = LABEL_WIDTH + column * (PANEL_WIDTH + GAP)
    const xOf = (value: number) =>
      Math.round(left + ((value * 10 - least) / (most - least)) * PANEL_WIDTH)
    const ticks = Array.from({ length: most - least + 1 }, (_, at) => (least + at) / 10)
    return [
      text(left, TOP - 26, set, ' font-weight="600"'),
      ...ticks.flatMap((tick) => [
        `<path d="M${xOf(tick)} ${TOP - 12}V${bottom}" stroke="#ddd"/>`,
        text(xOf(tick), bottom + 10, tick.toFixed(1), ' text-anchor="middle" fill="#555"'),
      ]),
      ...estimates.map(({ mean, low, high }, row) => {
        const colour = row === 0 ? '#1558b0' : '#666'
        const line = `<path d="M${xOf(low)} ${yOf(row)}H${xOf(high)}" stroke="${colour}" stroke-width="2"/>`
        return `${line}<circle cx="${xOf(mean)}" cy="${yOf(row)}" r="4" fill="${colour}"/>`
      }),
    ]
  })
  const [width, height] = [LABEL_WIDTH + sets.length * (PANEL_WIDTH + GAP), bottom + 26]
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    `<title>${title}</title><rect width="${width}" height="${height}" fill="#fff"/>`,
    text(8, 14, title, ' font-size="14" font-weight="600"'),
    ...systems.map((system, row) => text(8, yOf(row), system)),
    ...panels,
    '</svg>\n',
  ].join('\n')
}
