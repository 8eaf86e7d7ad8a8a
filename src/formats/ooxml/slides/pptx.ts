import { append, keyBy } from '../../../support/collections.js'
import { type Archive, pathsOf } from '../../containers/archive.js'
import {
  attribute,
  child,
  children,
  descendants,
  type Element,
  isSet,
  numberAt,
  parseXml,
} from '../../containers/xml.js'
import { damaged } from '../../faults.js'
import { type DraftDocument, type RawBlock, textOfDrafts } from '../../structure/draft.js'
import { chartDrafts, drawnTableDrafts, textDrafts } from '../drawingml.js'

const TITLE_LENGTH_MAX = 80
/** Shapes whose tops are within a quarter of an inch are read from left to right. */
const ROW_HEIGHT_EMU = 228_600
const FURNITURE = new Set(['sldNum', 'dt', 'sldImg', 'hdr', 'ftr'])

export async function readPptx(archive: Archive, path: string): Promise<DraftDocument> {
  const relations = keyBy(await archive.relations(path), ({ id }) => id)
  const drafts: RawBlock[] = []
  const margins: string[] = []
  for (const [at, entry] of children(child(await archive.xml(path), 'sldIdLst')).entries()) {
    const relation = relations.get(attribute(entry, ':id') ?? '')
    if (!relation) throw damaged(`slide ${at + 1} is missing`)
    const slide = parseXml(await archive.read(relation.path))
    if (attribute(slide, 'show') && !isSet(slide, 'show')) continue
    const shapes = shapesOf(child(slide, 'cSld', 'spTree'))
    for (const footer of shapes.filter((shape) => roleOf(shape) === 'ftr')) {
      margins.push(textOfDrafts(textDrafts(footer, at + 1)))
    }
    append(drafts, await readSlide(archive, relation.path, shapes, at + 1))
  }
  return { drafts, margins }
}

/** Each slide is a section, so that no chunk cites the slide before it. */
async function readSlide(
  archive: Archive,
  path: string,
  shapes: readonly Element[],
  page: number,
): Promise<RawBlock[]> {
  const relations = await archive.relations(path)
  const linked = (link: Element | undefined, name: string) =>
    archive.xml(link && relations.find(({ id }) => id === attribute(link, name))?.path)
  const titleShape = shapes.find(
    (shape) => /title/i.test(roleOf(shape) ?? '') && roleOf(shape) !== 'subTitle',
  )
  const drafts: RawBlock[] = []
  for (const shape of shapes) {
    const role = roleOf(shape)
    if (shape === titleShape || FURNITURE.has(role ?? '')) continue
    const data = child(shape, 'graphic', 'graphicData')
    const table = child(data, 'tbl')
    const chart = await linked(child(data, 'chart'), ':id')
    const diagram = await linked(child(data, 'relIds'), 'dm')
    if (table) append(drafts, drawnTableDrafts(table, page))
    else if (chart) append(drafts, chartDrafts(chart, page))
    else append(drafts, textDrafts(diagram ?? child(shape, 'txBody'), page, role === 'obj'))
  }

  let title = textOfDrafts(textDrafts(titleShape, page))
  const [first] = drafts
  if (!title && first?.kind === 'paragraph' && first.text.length <= TITLE_LENGTH_MAX) {
    title = textOfDrafts(drafts.splice(0, 1))
  }
  const notes = await archive.xml(pathsOf(relations, 'notesSlide')[0])
  for (const shape of descendants(notes, 'sp')) {
    if (!FURNITURE.has(roleOf(shape) ?? '')) append(drafts, textDrafts(shape, page))
  }
  const isCover = page === 1 && titleShape && roleOf(titleShape) === 'ctrTitle'
  return [{ kind: 'heading', level: isCover ? 1 : 2, text: title, page }, ...drafts]
}

/** In reading order. A shape that takes its place from the layout comes first. */
function shapesOf(group: Element | undefined): Element[] {
  return children(group)
    .flatMap((shape) => (shape.name === 'AlternateContent' ? children(children(shape)[0]) : shape))
    .filter((shape) => !isSet(child(children(shape)[0], 'cNvPr'), 'hidden'))
    .map((shape) => {
      const frame = child(child(shape, 'spPr') ?? child(shape, 'grpSpPr') ?? shape, 'xfrm', 'off')
      const row = Math.round(numberAt(frame, 'y') / ROW_HEIGHT_EMU)
      return { shape, row, left: numberAt(frame, 'x') }
    })
    .sort((one, other) => one.row - other.row || one.left - other.left)
    .flatMap(({ shape }) => (shape.name === 'grpSp' ? shapesOf(shape) : shape))
}

/** The type of the placeholder that a shape fills. */
function roleOf(shape: Element): string | undefined {
  const placeholder = child(shape, 'nvSpPr', 'nvPr', 'ph')
  return placeholder && (attribute(placeholder, 'type') ?? 'obj')
}
