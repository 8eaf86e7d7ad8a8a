import type { Archive } from '../containers/archive.js'
import { descendants, parseXml } from '../containers/xml.js'
import { passwordProtected } from '../faults.js'
import type { DraftDocument } from '../structure/draft.js'
import { Body } from './body.js'
import { ParagraphParser } from './hwpx-paragraph.js'
import { definitionsOf } from './xml-definitions.js'

const SECTION = /^contents\/section(\d+)\.xml$/

export async function readHwpx(archive: Archive): Promise<DraftDocument> {
  const manifest = await archive.xml('META-INF/manifest.xml')
  if (descendants(manifest, 'encryption-data').length > 0) throw passwordProtected()
  const header = await archive.xml('Contents/header.xml')
  const numberOf = (path: string) => Number(SECTION.exec(path)?.[1])
  const sections = archive.paths.filter((path) => SECTION.test(path))

  const body = new Body(definitionsOf(header, 'hwpx'))
  const parser = new ParagraphParser()
  for (const path of sections.sort((left, right) => numberOf(left) - numberOf(right))) {
    parseXml(await archive.read(path), (element, parent) => {
      const isMain = element.name === 'p' && parent.name === 'sec'
      if (isMain) body.add(parser.read(element))
      return isMain
    })
  }
  return body.toDocument()
}
