import {
  attribute,
  child,
  children,
  descendants,
  type Element,
  isSet,
  numberAt,
  textOf,
} from '../containers/xml.js'
import type { Item, Paragraph } from './types.js'

const CHARACTERS: Readonly<Record<string, string>> = {
  tab: '\t',
  lineBreak: '\n',
  hyphen: '-',
  nbSpace: ' ',
  fwSpace: ' ',
}
const NESTED_KINDS: Readonly<Record<string, 'box' | 'note' | 'margin'>> = {
  drawText: 'box',
  caption: 'box',
  footNote: 'note',
  endNote: 'note',
  header: 'margin',
  footer: 'margin',
}
/** A field's start holds the text of a memo; `default` repeats a `case` for older programs. */
const LEFT_OUT = new Set(['hiddenComment', 'fieldBegin', 'default'])

export class ParagraphParser {
  /** A tracked deletion may run over several paragraphs. */
  #isDeleted = false

  read(paragraph: Element): Paragraph {
    const lines = children(child(paragraph, 'linesegarray'))
    return {
      shapeId: numberAt(paragraph, 'paraPrIDRef'),
      breaksPage: isSet(paragraph, 'pageBreak'),
      lineTops: lines.map((line) => numberAt(line, 'vertpos')),
      items: children(paragraph, 'run').flatMap((run) =>
        this.#itemsOf(run, numberAt(run, 'charPrIDRef')),
      ),
    }
  }

  #within(element: Element | undefined): Paragraph[] {
    return descendants(element, 'p').map((paragraph) => this.read(paragraph))
  }

  #itemsOf(element: Element, textStyleId: number): Item[] {
    const { name } = element
    const text = (text: string): Item[] =>
      this.#isDeleted ? [] : [{ kind: 'text', text, textStyleId }]
    if (name === 'deleteBegin' || name === 'deleteEnd') this.#isDeleted = name === 'deleteBegin'
    if (LEFT_OUT.has(name)) return []
    if (CHARACTERS[name]) return text(CHARACTERS[name])
    const kind = NESTED_KINDS[name]
    if (kind) return [{ kind, paragraphs: this.#within(element) }]
    switch (name) {
      case 't':
        return element.nodes.flatMap((node) =>
          typeof node === 'string' ? text(node) : this.#itemsOf(node, textStyleId),
        )
      case 'tbl':
        return this.#tableItems(element)
      case 'secPr':
        return [sectionOf(element)]
      case 'colPr':
        return [{ kind: 'columns', count: numberAt(element, 'colCount', 1) }]
      case 'autoNum':
        return /PICTURE|TABLE|EQUATION/.test(attribute(element, 'numType') ?? '')
          ? text(attribute(element, 'num') ?? '')
          : []
      case 'equation':
        return text(` ${textOf(child(element, 'script'))} `)
      case 'compose':
        return text(attribute(element, 'composeText') ?? '')
      case 'dutmal':
        return text(textOf(child(element, 'mainText')))
      default:
        return children(element).flatMap((inner) => this.#itemsOf(inner, textStyleId))
    }
  }

  #tableItems(table: Element): Item[] {
    const caption = this.#within(child(table, 'caption'))
    const cells = children(table, 'tr').flatMap((row, rowAt) =>
      children(row, 'tc').map((cell, columnAt) => ({
        row: numberAt(child(cell, 'cellAddr'), 'rowAddr', rowAt),
        column: numberAt(child(cell, 'cellAddr'), 'colAddr', columnAt),
        rowSpan: numberAt(child(cell, 'cellSpan'), 'rowSpan', 1),
        columnSpan: numberAt(child(cell, 'cellSpan'), 'colSpan', 1),
        height: numberAt(child(cell, 'cellSz'), 'height'),
        paragraphs: this.#within(cell),
      })),
    )
    return [
      { kind: 'box', paragraphs: caption },
      { kind: 'table', cells, isInline: isSet(child(table, 'pos'), 'treatAsChar') },
    ]
  }
}

function sectionOf(section: Element): Item {
  const page = child(section, 'pagePr')
  const side = attribute(page, 'landscape') === 'NARROWLY' ? 'width' : 'height'
  const textHeight = ['top', 'bottom', 'header', 'footer'].reduce(
    (height, margin) => height - numberAt(child(page, 'margin'), margin),
    numberAt(page, side, Infinity),
  )
  return { kind: 'section', outlineId: numberAt(section, 'outlineShapeIDRef'), textHeight }
}
