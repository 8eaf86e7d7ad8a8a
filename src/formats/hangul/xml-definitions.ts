import {
  attribute,
  child,
  children,
  descendants,
  type Element,
  numberAt,
  textOf,
} from '../containers/xml.js'
import type { RunStyle } from '../structure/runs.js'
import { numberLevel } from './number-level.js'
import type { Definitions, ParagraphShape } from './types.js'

const HEADS = ['outline', 'number', 'bullet'] as const
/** Hangul also gives plain text a strike line, of the shape `3D` or `NONE`. */
const LINE_SHAPE = /solid|dash|dot|circle|slim|wave/i

/** What HWPML calls the elements of HWPX. Its attributes are those of HWPX, capitalised. */
const HWPML_ELEMENTS = {
  charPr: 'CHARSHAPE',
  bold: 'BOLD',
  strikeout: 'STRIKEOUT',
  supscript: 'SUPERSCRIPT',
  paraPr: 'PARASHAPE',
  numbering: 'NUMBERING',
  paraHead: 'PARAHEAD',
}

/** The text styles, paragraph shapes and numberings in the head of an HWPX or HWPML file. */
export function definitionsOf(head: Element | undefined, format: 'hwpx' | 'hwpml'): Definitions {
  const isHwpx = format === 'hwpx'
  const tag = (name: keyof typeof HWPML_ELEMENTS) => (isHwpx ? name : HWPML_ELEMENTS[name])
  const key = (name: string) => (isHwpx ? name : name.charAt(0).toUpperCase() + name.slice(1))
  const byId = <T>(name: string, read: (element: Element) => T) =>
    new Map(descendants(head, name).map((element) => [numberAt(element, key('id')), read(element)]))

  const textStyleOf = (element: Element): RunStyle => {
    const strike = child(element, tag('strikeout'))
    return {
      textStyle: { size: numberAt(element, key('height')), bold: !!child(element, tag('bold')) },
      struck:
        LINE_SHAPE.test(attribute(strike, key('shape')) ?? '') &&
        attribute(strike, 'Type') !== 'None',
      raised: !!child(element, tag('supscript')),
    }
  }
  const shapeOf = (element: Element): ParagraphShape => {
    const heading = isHwpx ? descendants(element, 'heading')[0] : element
    const type = attribute(heading, isHwpx ? 'type' : 'HeadingType')?.toLowerCase()
    return {
      head: HEADS.find((known) => known === type),
      numberingId: numberAt(heading, isHwpx ? 'idRef' : 'Heading'),
      depth: numberAt(heading, key('level')),
    }
  }
  const levelOf = (level: Element, depth: number) =>
    numberLevel(
      textOf(level),
      attribute(level, key('numFormat')) ?? 0,
      numberAt(level, key('start')),
      depth,
    )

  return {
    textStyles: byId(tag('charPr'), textStyleOf),
    shapes: byId(tag('paraPr'), shapeOf),
    numberings: byId(tag('numbering'), (element) =>
      children(element, tag('paraHead')).map(levelOf),
    ),
  }
}
