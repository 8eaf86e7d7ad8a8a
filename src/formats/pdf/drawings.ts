import type { Frame } from './frame.js'
import type { Pdfium } from './pdfium.js'
import type { Rule, Rules } from './types.js'

const ObjectType = { path: 2, image: 3, form: 5 }
const Segment = { line: 0, curve: 1, move: 2 }
const THICKNESS_MAX = 3
const FORM_DEPTH_MAX = 10
/** About as many as a few lines of text have, once turned into outlines. */
const OUTLINED_TEXT_CURVES = 3000

type Matrix = readonly [number, number, number, number, number, number]
type Point = readonly [x: number, y: number]

export interface Drawings extends Rules {
  /** Pictures or outlines cover much of the page. */
  readonly isPicture: boolean
}

export function drawingsOf(pdfium: Pdfium, page: number, frame: Frame): Drawings {
  const { call, scratch } = pdfium
  const across: Rule[] = []
  const down: Rule[] = []
  let [imageArea, curves] = [0, 0]

  const addRule = (points: readonly Point[], thicknessMax: number): void => {
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)]
    const [left, right] = [Math.min(...xs), Math.max(...xs)]
    const [top, bottom] = [Math.min(...ys), Math.max(...ys)]
    if (Math.min(right - left, bottom - top) > thicknessMax) return
    if (right - left >= bottom - top) across.push({ at: (top + bottom) / 2, from: left, to: right })
    else down.push({ at: (left + right) / 2, from: top, to: bottom })
  }

  const readPath = (path: number, [a, b, c, d, e, f]: Matrix): void => {
    call.FPDFPath_GetDrawMode(path, scratch, scratch + 4)
    const isStroked = pdfium.float(1) !== 0
    let figure: Point[] = []
    let isCurved = false
    const endFigure = () => {
      if (!isStroked && !isCurved && figure.length > 2 && figure.length < 9) {
        addRule(figure, THICKNESS_MAX)
      }
      figure = []
      isCurved = false
    }
    for (let at = 0, count = call.FPDFPath_CountSegments(path); at < count; at++) {
      const segment = call.FPDFPath_GetPathSegment(path, at)
      const type = call.FPDFPathSegment_GetType(segment)
      call.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4)
      const x = a * pdfium.float(0) + c * pdfium.float(1) + e
      const y = b * pdfium.float(0) + d * pdfium.float(1) + f
      if (type === Segment.move) endFigure()
      figure.push([frame.x(x, y), frame.y(x, y)])
      if (type === Segment.line && isStroked) addRule(figure.slice(-2), 1)
      isCurved ||= type === Segment.curve
      curves += Number(type === Segment.curve)
    }
    endFigure()
  }

  const visit = (object: number, outer: Matrix, depth: number): void => {
    const type = call.FPDFPageObj_GetType(object)
    if (type !== ObjectType.path && type !== ObjectType.image && type !== ObjectType.form) return
    call.FPDFPageObj_GetMatrix(object, scratch)
    const matrix = multiply(pdfium, outer)
    if (type === ObjectType.path) readPath(object, matrix)
    if (type === ObjectType.image)
      imageArea += Math.abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])
    if (type !== ObjectType.form || depth > FORM_DEPTH_MAX) return
    for (let at = 0, count = call.FPDFFormObj_CountObjects(object); at < count; at++) {
      visit(call.FPDFFormObj_GetObject(object, at), matrix, depth + 1)
    }
  }

  for (let at = 0, count = call.FPDFPage_CountObjects(page); at < count; at++) {
    visit(call.FPDFPage_GetObject(page, at), [1, 0, 0, 1, 0, 0], 0)
  }
  const isPicture = imageArea > (frame.width * frame.height) / 4 || curves > OUTLINED_TEXT_CURVES
  return { across, down, isPicture }
}

/** The matrix that PDFium has just returned, followed by `outer`. */
function multiply(pdfium: Pdfium, [a, b, c, d, e, f]: Matrix): Matrix {
  const x = (row: number) => pdfium.float(2 * row) * a + pdfium.float(2 * row + 1) * c
  const y = (row: number) => pdfium.float(2 * row) * b + pdfium.float(2 * row + 1) * d
  return [x(0), y(0), x(1), y(1), x(2) + e, y(2) + f]
}
