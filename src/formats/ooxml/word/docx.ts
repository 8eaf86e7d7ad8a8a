import { append } from '../../../support/collections.js'
import { type Archive, pathsOf } from '../../containers/archive.js'
import { attribute, children, type Element, parseXml } from '../../containers/xml.js'
import {
  type DraftDocument,
  type RawBlock,
  textOfDrafts,
  withTrustedPages,
} from '../../structure/draft.js'
import { BodyParser } from './body.js'
import { Lists } from './lists.js'
import { Styles } from './styles.js'

/** The element that refers to each type of part. */
const DRAWING_REFERRERS = new Map([
  ['chart', 'chart'],
  ['diagramData', 'relIds'],
])

export async function readDocx(archive: Archive, path: string): Promise<DraftDocument> {
  const relations = await archive.relations(path)
  const part = (type: string) => archive.xml(pathsOf(relations, type)[0])
  const styles = new Styles(await part('styles'))
  const lists = new Lists(await part('numbering'), styles)
  const linked = new Map<string, Element>()
  for (const note of [...children(await part('footnotes')), ...children(await part('endnotes'))]) {
    linked.set(`${note.name}Reference ${attribute(note, 'id')}`, note)
  }
  for (const relation of relations) {
    const referrer = DRAWING_REFERRERS.get(relation.type)
    const drawing = referrer && (await archive.xml(relation.path))
    if (drawing) linked.set(`${referrer} ${relation.id}`, drawing)
  }

  const parser = new BodyParser(styles, lists, linked)
  const drafts: RawBlock[] = []
  parseXml(await archive.read(path), (element, parent) => {
    if (parent.name === 'body') append(drafts, parser.readWithNotes(element))
    return parent.name === 'body'
  })

  const margins: string[] = []
  for (const marginPath of pathsOf(relations, 'header', 'footer').sort()) {
    const margin = await archive.xml(marginPath)
    if (margin) margins.push(textOfDrafts(new BodyParser(styles, lists).read(margin)))
  }
  const settled = (draft: RawBlock): RawBlock => ({
    ...draft,
    ...(draft.kind === 'heading' && !parser.hasTitle && { level: draft.level - 1 }),
  })
  return { drafts: withTrustedPages(drafts.map(settled), parser.pages.isKnown), margins }
}
