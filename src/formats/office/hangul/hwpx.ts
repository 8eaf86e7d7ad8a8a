import type { Archive } from '../containers/archive.js'
import {
  attribute,
  child,
  children,
  descendants,
  type Element,
  numberAt,
  parseXml,
  textOf,
} from '../containers/xml.js'
import { passwordProtected } from '../faults.js'
import type { DraftDocument } from '../structure/draft.js'
import { Body } from './body.js'
import { ParagraphReader } from './hwpx-paragraph.js'
import { numberLevel } from './number-level.js'
import type { Definitions, ParagraphShape } from './types.js'

const SECTION = /^contents\/section(\d+)\.xml$/
const HEADS: Readonly<Record<string, ParagraphShape['head']>> = {
  OUTLINE: 'outline',
  NUMBER: 'number',
  BULLET: 'bullet',
}

export async function readHwpx(archive: Archive): Promise<DraftDocument> {
  const manifest = await archive.xml('META-INF/manifest.xml')
  if (descendants(manifest, 'encryption-data').length > 0) throw passwordProtected()
  const header = await archive.xml('Contents/header.xml')
  const numberOf = (path: string) => Number(SECTION.exec(path)?.[1])
  const sections = archive.paths.filter((path) => SECTION.test(path))

  const body = new Body(definitionsOf(header))
  const reader = new ParagraphReader()
  for (const path of sections.sort((left, right) => numberOf(left) - numberOf(right))) {
    parseXml(await archive.read(path), (element, parent) => {
      const isMain = element.name === 'p' && parent.name === 'sec'
      if (isMain) body.add(reader.read(element))
      return isMain
    })
  }
  return body.toDocument()
}

function definitionsOf(header: Element | undefined): Definitions {
  const byId = <T>(name: string, read: (element: Element) => T) =>
    new Map(descendants(header, name).map((element) => [numberAt(element, 'id'), read(element)]))
  return {
    looks: byId('charPr', (look) => ({
      size: numberAt(look, 'height'),
      bold: child(look, 'bold') !== undefined,
    })),
    shapes: byId('paraPr', (shape) => {
      const [heading] = descendants(shape, 'heading')
      return {
        head: HEADS[attribute(heading, 'type') ?? ''],
        numberingId: numberAt(heading, 'idRef'),
        depth: numberAt(heading, 'level'),
      }
    }),
    numberings: byId('numbering', (numbering) =>
      children(numbering, 'paraHead').map((head, depth) =>
        numberLevel(
          textOf(head),
          attribute(head, 'numFormat') ?? 0,
          numberAt(head, 'start'),
          depth,
        ),
      ),
    ),
  }
}
