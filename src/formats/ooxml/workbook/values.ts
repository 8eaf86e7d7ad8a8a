import { format, getFormatDateInfo, getFormatFromId } from 'numfmt'
import {
  attribute,
  child,
  children,
  type Element,
  isOn,
  numberAt,
  textOf,
} from '../../containers/xml.js'
import { cleanText } from '../../structure/clean.js'
import { Runs } from '../../structure/runs.js'

const DATE = 'yyyy-mm-dd'
const KOREAN_DATE = 'yyyy"년" m"월" d"일"'
/** Built-in formats that depend on the reader's locale. */
const LOCAL_FORMATS: Readonly<Record<number, string>> = {
  ...Object.fromEntries([14, 27, 28, 29, 30, 34, 35, 36].map((id) => [id, DATE])),
  ...Object.fromEntries([50, 51, 52, 53, 54, 55, 56, 57, 58].map((id) => [id, DATE])),
  ...Object.fromEntries([5, 6, 41, 42].map((id) => [id, '#,##0'])),
  ...Object.fromEntries([7, 8, 43, 44].map((id) => [id, '#,##0.00'])),
  22: `${DATE} hh:mm`,
  31: KOREAN_DATE,
  32: 'h"시" mm"분"',
  33: 'h"시" mm"분" ss"초"',
}
const DAYS_FROM_1900_TO_1904 = 1462

/** Gives each cell the text that the spreadsheet shows. */
export class Values {
  readonly #strings: readonly string[]
  readonly #styles: readonly { pattern: string | undefined; bold: boolean; struck: boolean }[]
  readonly #isFrom1904: boolean

  constructor(strings: readonly string[], styles: Element | undefined, isFrom1904: boolean) {
    const patterns = new Map(
      children(child(styles, 'numFmts')).map((pattern) => [
        numberAt(pattern, 'numFmtId'),
        attribute(pattern, 'formatCode'),
      ]),
    )
    const fonts = children(child(styles, 'fonts'))
    this.#styles = children(child(styles, 'cellXfs')).map((style) => {
      const id = numberAt(style, 'numFmtId')
      const font = fonts[numberAt(style, 'fontId')]
      return {
        pattern: patterns.get(id) ?? LOCAL_FORMATS[id] ?? getFormatFromId(id),
        bold: isOn(child(font, 'b')),
        struck: isOn(child(font, 'strike')),
      }
    })
    this.#strings = strings
    this.#isFrom1904 = isFrom1904
  }

  isBold(cell: Element): boolean {
    return this.#styles[Number(cell.attributes.s ?? 0)]?.bold ?? false
  }

  textOf(cell: Element): string {
    const text = this.#shown(cell)
    const isStruck = this.#styles[Number(cell.attributes.s ?? 0)]?.struck
    // Runs that say which of them are struck override the cell's font.
    return isStruck && text && !text.includes('~~') ? `~~${text}~~` : text
  }

  #shown(cell: Element): string {
    const { t: type = 'n', s: style = 0 } = cell.attributes
    if (type === 'inlineStr') return stringOf(child(cell, 'is'))
    const value = textOf(child(cell, 'v'))
    if (!value) return ''
    if (type === 's') return this.#strings[Number(value)] ?? ''
    if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE'
    if (type !== 'n' || Number.isNaN(Number(value))) return cleanText(value)
    return this.#formatted(Number(value), this.#styles[Number(style)]?.pattern)
  }

  #formatted(value: number, pattern: string | undefined): string {
    // Excel's General would write a long code or account number with an exponent.
    const plain = String(Number(value.toPrecision(15)))
    if (!pattern || /^(?:General|@)$/i.test(pattern)) return plain
    const shift = this.#isFrom1904 && showsDay(pattern) ? DAYS_FROM_1900_TO_1904 : 0
    const shown = /^\[\$-(?:F800|x-sysdate)\]/i.test(pattern) ? DATE : pattern
    const locale = /aaa|[가-힣]/.test(shown) ? 'ko' : 'en'
    const known = shown.replace(/a{3,4}/g, (weekday) => 'd'.repeat(weekday.length))
    return cleanText(format(known, value + shift, { throws: false, invalid: plain, locale }))
  }
}

/** As opposed to a number, a time or a duration. */
function showsDay(pattern: string): boolean {
  const { year, month, day } = getFormatDateInfo(pattern)
  return year || month || day
}

/** Without the phonetic guide, which is a sibling of the runs. */
export function stringOf(item: Element | undefined): string {
  const runs = new Runs()
  for (const part of children(item)) {
    if (part.name === 't') runs.add(textOf(part))
    if (part.name !== 'r') continue
    runs.add(textOf(child(part, 't')), {
      struck: isOn(child(part, 'rPr', 'strike')),
      raised: attribute(child(part, 'rPr', 'vertAlign'), 'val') === 'superscript',
    })
  }
  return cleanText(
    runs.written.replace(/_x([\dA-F]{4})_/gi, (_, hex) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    ),
  )
}
