import { headingLength } from '../heading-line.js'
import { type Label, labelOf } from '../labels.js'

const BULLET = '[•◦▪▫■□○●◎◇◆◈▶▷►▸‣❍❏❑☞➢➤✓※]|[-–－*·∙⋅ㆍㅇo](?=\\s)|[ㅇo](?=[가-힣])'
const ORDINAL = '\\d{1,3}(?:의\\d{1,2})?|[가나다라마바사아자차카타파하a-z]|[ivx]{2,4}'
const ITEM = new RegExp(
  `^(?:${BULLET}|(?:${ORDINAL})[.)](?=\\s|$|[가-힣“「])|\\((?:${ORDINAL})\\))`,
)
const NUMBERED_PARAGRAPH = /^(?:[①-⑳㉑-㉟㊱-㊿㉮-㉻❶-❿]|[Ⅰ-Ⅻ]|\d{1,2}(?:\.\d{1,2}){1,3}\.?\s)/
const SENTENCE_END = /[.!?。]["'”’)\]]?$/

/** The bullet or number that opens a list item. */
export function itemMarkerOf(text: string): string | undefined {
  return ITEM.exec(text)?.[0]
}

export function markerOf(text: string): string | undefined {
  return itemMarkerOf(text) ?? NUMBERED_PARAGRAPH.exec(text)?.[0].trim()
}

export function endsSentence(text: string): boolean {
  return SENTENCE_END.test(text.slice(-2))
}

/** The 장, 조, 부칙 or 별표 that a line opens, as opposed to one that it refers to. */
export function openedLabel(line: string): Label | undefined {
  const label = labelOf(line)
  return label && headingLength(line, label, false) > 0 ? label : undefined
}
