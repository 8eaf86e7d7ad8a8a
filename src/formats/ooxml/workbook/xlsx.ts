import { append } from '../../../support/collections.js'
import { type Archive, pathsOf } from '../../containers/archive.js'
import { attribute, child, children, descendants, isSet, parseXml } from '../../containers/xml.js'
import { damaged } from '../../faults.js'
import type { DraftDocument, RawBlock } from '../../structure/draft.js'
import { textDrafts } from '../drawingml.js'
import { sheetDrafts } from './sheet.js'
import { stringOf, Values } from './values.js'

const DEFAULT_NAME = /^(?:sheet|시트) ?\d*$/i

export async function readXlsx(archive: Archive, path: string): Promise<DraftDocument> {
  const workbook = await archive.xml(path)
  const relations = await archive.relations(path)
  const values = new Values(
    await sharedStrings(archive, pathsOf(relations, 'sharedStrings')[0]),
    await archive.xml(pathsOf(relations, 'styles')[0]),
    isSet(child(workbook, 'workbookPr'), 'date1904'),
  )

  const sheets: { name: string; page: number; drafts: RawBlock[] }[] = []
  for (const [at, sheet] of children(child(workbook, 'sheets')).entries()) {
    const relation = relations.find(({ id }) => id === attribute(sheet, ':id'))
    if (/hidden/i.test(attribute(sheet, 'state') ?? '')) continue
    if (!relation) throw damaged(`sheet ${at + 1} is missing`)
    const page = at + 1
    const drafts = sheetDrafts(await archive.read(relation.path), values, page)
    for (const drawing of pathsOf(await archive.relations(relation.path), 'drawing')) {
      const boxes = descendants(await archive.xml(drawing), 'txBody')
      for (const box of boxes) append(drafts, textDrafts(box, page))
    }
    if (drafts.length > 0) sheets.push({ name: attribute(sheet, 'name') ?? '', page, drafts })
  }
  return {
    drafts: sheets.flatMap(({ name, page, drafts }): RawBlock[] =>
      sheets.length === 1 && DEFAULT_NAME.test(name)
        ? drafts
        : [{ kind: 'heading', level: 2, text: name, page }, ...drafts],
    ),
  }
}

async function sharedStrings(archive: Archive, path: string | undefined): Promise<string[]> {
  const strings: string[] = []
  if (!path) return strings
  parseXml(await archive.read(path), (element) => {
    if (element.name === 'si') strings.push(stringOf(element))
    return element.name === 'si'
  })
  return strings
}
