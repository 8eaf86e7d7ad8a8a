import type { Pdfium } from './pdfium.js'

/** Maps a page's own coordinates to ones in which text of one direction is upright. */
export class Frame {
  readonly width: number
  readonly height: number
  readonly x: (x: number, y: number) => number
  readonly y: (x: number, y: number) => number

  /** `turns` counts the quarter turns, anticlockwise, of the text. */
  constructor(pdfium: Pdfium, page: number, turns: number) {
    pdfium.call.FPDF_GetPageBoundingBox(page, pdfium.scratch)
    const [left, top] = [pdfium.float(0), pdfium.float(1)]
    const [right, bottom] = [pdfium.float(2), pdfium.float(3)]
    const distances: Frame['x'][] = [
      (x) => x - left,
      (_, y) => y - bottom,
      (x) => right - x,
      (_, y) => top - y,
    ]
    this.x = distances[turns] as Frame['x']
    this.y = distances[(turns + 3) % 4] as Frame['x']
    this.width = turns % 2 ? top - bottom : right - left
    this.height = turns % 2 ? right - left : top - bottom
  }
}
