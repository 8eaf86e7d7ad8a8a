import { append } from '../../../support/collections.js'
import {
  attribute,
  child,
  children,
  descendants,
  type Element,
  isOn,
  numberAt,
  textOf,
} from '../../containers/xml.js'
import { unmergedPart } from '../../faults.js'
import { formulaText } from '../../formula.js'
import type { RawBlock } from '../../structure/draft.js'
import { type Cell, cellOf } from '../../structure/grid.js'
import { type RunStyle, Runs } from '../../structure/runs.js'
import { tableDrafts } from '../../structure/table.js'
import { chartDrafts, textDrafts } from '../drawingml.js'
import type { Lists } from './lists.js'
import { Pages } from './pages.js'
import { inherited, type Styles, settingOf } from './styles.js'

/** Deleted or moved away, a second copy for older programs, or a reading aid. */
const LEFT_OUT = new Set(['del', 'moveFrom', 'Fallback', 'rt', 'pPr', 'rPr', 'sdtPr'])
const CHARACTERS: Readonly<Record<string, string>> = {
  tab: '\t',
  ptab: '\t',
  br: '\n',
  cr: '\n',
  noBreakHyphen: '-',
}
/** The signs among the codes of the Symbol font, which are not Unicode's. */
const SYMBOLS: Readonly<Record<number, string>> = {
  60: '<',
  62: '>',
  163: '≤',
  174: '→',
  176: '°',
  177: '±',
  179: '≥',
  180: '×',
  184: '÷',
  185: '≠',
}
const PAGE_FIELD = /^\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b/i
const DEFAULT_HALF_POINTS = 20

interface OpenParagraph {
  readonly sources: readonly Element[]
  readonly runs: Runs
  /** Text boxes, charts and diagrams, which follow the paragraph that anchors them. */
  readonly anchored: RawBlock[]
  page?: number
}

/** Reads the paragraphs and tables of one part of a Word file, in order. */
export class BodyParser {
  readonly pages = new Pages()
  hasTitle = false
  readonly #styles: Styles
  readonly #lists: Lists
  readonly #linked: Map<string, Element>
  readonly #pendingNotes: Element[] = []
  /** The open fields, outermost first. Their instructions are not text; most results are. */
  readonly #fields: { instruction: string; inResult: boolean }[] = []

  /** `linked` holds notes, charts and diagrams as they are referred to: `footnoteReference 2`. */
  constructor(styles: Styles, lists: Lists, linked = new Map<string, Element>()) {
    this.#styles = styles
    this.#lists = lists
    this.#linked = linked
  }

  /** Footnotes and endnotes follow the paragraph or table that refers to them. */
  readWithNotes(element: Element): RawBlock[] {
    const drafts = this.read(element)
    return drafts.concat(this.#pendingNotes.splice(0).flatMap((note) => this.read(note)))
  }

  /** The Title style gives level 1, and Heading 1 gives level 2. */
  read(element: Element): RawBlock[] {
    if (isLeftOut(element)) return []
    if (element.name === 'altChunk') throw unmergedPart()
    if (element.name === 'p') return this.#readParagraph(element)
    if (element.name === 'tbl') return this.#readTable(element)
    return children(element).flatMap((inner) => this.read(inner))
  }

  #readParagraph(paragraph: Element): RawBlock[] {
    const sources = this.#styles.ofParagraph(paragraph)
    const open: OpenParagraph = { sources: sources.slice(1), runs: new Runs(), anchored: [] }
    if (isOn(inherited(sources, 'pPr', 'pageBreakBefore'))) this.pages.softBreak()
    for (const inner of children(paragraph)) this.#readInline(inner, open)

    const mark = child(paragraph, 'pPr', 'rPr')
    const isGone = !open.runs.text && (child(mark, 'del') || isOn(child(mark, 'vanish')))
    const marker = isGone ? '' : this.#lists.marker(paragraph, sources)
    const level = this.#styles.headingLevel(paragraph)
    if (level === 0 && open.runs.text) this.hasTitle = true
    // A heading's number may be all of its text.
    if (!open.runs.text && /^제/.test(marker))
      return [{ kind: 'paragraph', text: marker, page: this.pages.current }]
    const own = open.runs.toDrafts({ page: open.page, marker, level: (level ?? -1) + 1 })
    return own.concat(open.anchored)
  }

  #readInline(element: Element, open: OpenParagraph): void {
    if (isLeftOut(element)) return
    const linked = this.#takeLinked(element)
    const { name } = element
    if (linked && name === 'chart') append(open.anchored, chartDrafts(linked, this.pages.current))
    else if (linked && name === 'relIds')
      append(open.anchored, textDrafts(linked, this.pages.current))
    else if (linked) this.#pendingNotes.push(linked)
    else if (name === 'r') this.#readRun(element, open)
    else if (name === 'oMath') this.#addText(formulaText(element), {}, open)
    else if (name === 'txbxContent') append(open.anchored, this.read(element))
    else for (const inner of children(element)) this.#readInline(inner, open)
  }

  #readRun(run: Element, open: OpenParagraph): void {
    const sources = this.#styles.ofRun(run, open.sources)
    const has = (name: string) => isOn(inherited(sources, 'rPr', name))
    const isHidden = has('vanish')
    for (const element of children(run)) {
      this.#follow(element)
      const isShown = this.#fields.every((f) => f.inResult && !PAGE_FIELD.test(f.instruction))
      if (isHidden || !isShown) continue
      const text = textOfRunPart(element)
      if (text === undefined) {
        this.#readInline(element, open)
        continue
      }
      const size = numberAt(inherited(sources, 'rPr', 'sz'), 'val', DEFAULT_HALF_POINTS)
      const struck = has('strike') || has('dstrike')
      const raised = settingOf(inherited(sources, 'rPr', 'vertAlign')) === 'superscript'
      this.#addText(text, { textStyle: { size, bold: has('b') }, struck, raised }, open)
    }
  }

  #addText(text: string, style: RunStyle, open: OpenParagraph): void {
    open.runs.add(text, style)
    if (!text.trim()) return
    open.page ??= this.pages.current
    this.pages.sawText()
  }

  /** Keeps track of fields and pages. */
  #follow(element: Element): void {
    const field = this.#fields.at(-1)
    if (element.name === 'fldChar') {
      const type = attribute(element, 'fldCharType')
      if (type === 'begin') this.#fields.push({ instruction: '', inResult: false })
      else if (type === 'end') this.#fields.pop()
      else if (field) field.inResult = true
    } else if (element.name === 'instrText' && field) {
      field.instruction += textOf(element)
    } else if (element.name === 'lastRenderedPageBreak') {
      this.pages.isKnown = true
      this.pages.softBreak()
    } else if (element.name === 'br' && attribute(element, 'type') === 'page') {
      this.pages.forceBreak()
    }
  }

  /** Each is read once, however often it is referred to. */
  #takeLinked(element: Element): Element | undefined {
    if (this.#linked.size === 0) return undefined
    const key = `${element.name} ${attribute(element, element.name === 'relIds' ? 'dm' : 'id')}`
    const linked = this.#linked.get(key)
    this.#linked.delete(key)
    return linked
  }

  #readTable(table: Element): RawBlock[] {
    const cells: Cell[] = []
    const above = new Map<number, Cell & { rowSpan: number }>()
    const rows = descendants(table, 'tr').filter((row) => !child(row, 'trPr', 'del'))
    rows.forEach((element, row) => {
      let column = numberAt(child(element, 'trPr', 'gridBefore'), 'val')
      const isHeader = isOn(child(element, 'trPr', 'tblHeader'))
      this.pages.sideBySide(descendants(element, 'tc'), (source) => {
        const columnSpan = numberAt(child(source, 'tcPr', 'gridSpan'), 'val', 1)
        const merge = child(source, 'tcPr', 'vMerge')
        const merged = merge && settingOf(merge) !== 'restart' ? above.get(column) : undefined
        const cell = cellOf({ row, column, rowSpan: 1, columnSpan }, this.read(source), isHeader)
        if (merged) merged.rowSpan = row - merged.row + 1
        else cells.push(cell)
        above.set(column, merged ?? cell)
        column += columnSpan
      })
    })
    return tableDrafts(cells, cells.find((cell) => cell.text)?.drafts?.[0]?.page)
  }
}

function isLeftOut(element: Element): boolean {
  if (element.name === 'sdt') return isOn(child(element, 'sdtPr', 'showingPlcHdr'))
  if (element.name === 'fldSimple') return PAGE_FIELD.test(attribute(element, 'instr') ?? '')
  return LEFT_OUT.has(element.name)
}

function textOfRunPart(element: Element): string | undefined {
  if (element.name === 't') return textOf(element).replace(/[\r\n]/g, ' ')
  if (element.name !== 'sym') return CHARACTERS[element.name]
  const code = Number.parseInt(attribute(element, 'char') ?? '20', 16)
  const sign = attribute(element, 'font') === 'Symbol' ? SYMBOLS[code & 0xff] : undefined
  return sign ?? String.fromCharCode(code)
}
