import { Frame } from './frame.js'
import type { Pdfium } from './pdfium.js'
import type { Glyph } from './types.js'

/** PDFium's code for a hyphen that ends a line. */
const LINE_END_HYPHEN = 2
const FILL_AND_STROKE = 2
const SLANT_MAX = 0.1
const USUAL_WIDTHS = [
  [/[mwMW%@&]/, 0.9],
  [/[fijlrtI.,:;'!()]/, 0.36],
  [/[A-Z+=<>~]/, 0.75],
] as const
const BOLD_NAME = /bold|black|heavy|demi/i

interface Setting {
  /** Quarter turns; undefined for slanted text, which is a watermark or a stamp. */
  readonly turns: number | undefined
  readonly size: number
  readonly bold: boolean
}

export interface PageGlyphs {
  /** For each direction of text, the fullest first. */
  readonly layers: readonly { frame: Frame; glyphs: Glyph[] }[]
  /** Glyphs left out because their font does not say which characters they are. */
  readonly unmapped: number
}

export function glyphsOf(pdfium: Pdfium, page: number): PageGlyphs {
  const { call, scratch } = pdfium
  const layers = [0, 1, 2, 3].map((turns) => ({
    frame: new Frame(pdfium, page, turns),
    glyphs: [] as Glyph[],
  }))
  const textPage = call.FPDFText_LoadPage(page)
  const settings = new Map<number, Setting>()
  const count = call.FPDFText_CountChars(textPage)
  let unmapped = 0
  let lastObject: number | undefined
  for (let at = 0; at < count; at++) {
    // The spaces and line ends that PDFium guesses follow the order of drawing, not of reading.
    if (call.FPDFText_IsGenerated(textPage, at)) continue
    const code = call.FPDFText_GetUnicode(textPage, at)
    if (isUnmapped(code) || (code > 32 && call.FPDFText_HasUnicodeMapError(textPage, at))) {
      unmapped++
      continue
    }
    const object = call.FPDFText_GetTextObject(textPage, at)
    const setting = settings.get(object) ?? settingOf(pdfium, textPage, at, object)
    settings.set(object, setting)
    const layer = layers[setting.turns ?? -1]
    if (!layer) continue

    const { frame } = layer
    call.FPDFText_GetLooseCharBox(textPage, at, scratch)
    call.FPDFText_GetCharOrigin(textPage, at, scratch + 16, scratch + 24)
    const one = frame.x(pdfium.float(0), pdfium.float(1))
    const other = frame.x(pdfium.float(2), pdfium.float(3))
    const [left, right] = [Math.min(one, other), Math.max(one, other)]
    const baseline = frame.y(pdfium.double(2), pdfium.double(3))
    if (!(right >= 0 && left <= frame.width && baseline >= 0 && baseline <= frame.height)) continue
    const text = code === LINE_END_HYPHEN ? '-' : String.fromCodePoint(code)
    const { size, bold } = setting
    const glyph = { text: text.trim() || ' ', left, right, baseline, size, bold }
    const last = object === lastObject ? layer.glyphs.at(-1) : undefined
    if (last && areLigature(last, glyph))
      layer.glyphs.splice(-1, 1, { ...last, text: last.text + text })
    else layer.glyphs.push(glyph)
    lastObject = object
  }
  call.FPDFText_ClosePage(textPage)
  for (const layer of layers) layer.glyphs = withTrueWidths(layer.glyphs)
  return { layers: layers.sort((one, other) => other.glyphs.length - one.glyphs.length), unmapped }
}

/** PDFium gives each letter of a ligature the whole box, so `tt` would pass for an overprinted `t`. */
function areLigature(one: Glyph, other: Glyph): boolean {
  const shareBox = one.left === other.left && one.baseline === other.baseline
  return shareBox && one.text !== ' ' && other.text !== ' '
}

/** Hangul's older PDFs call every Latin letter an em wide, which shows in their overlapping. */
function withTrueWidths(glyphs: Glyph[]): Glyph[] {
  const isSuspect = ({ text, left, right, size }: Glyph) =>
    text > ' ' && text <= '~' && right - left > size * 0.95
  const overlapping = glyphs.filter((glyph, at) => {
    const advance = ((glyphs[at + 1]?.left ?? 0) - glyph.left) / glyph.size
    return isSuspect(glyph) && advance > 0.15 && advance < 0.7
  })
  if (overlapping.length * 3 <= glyphs.filter(isSuspect).length) return glyphs
  return glyphs.map((glyph) => {
    if (!isSuspect(glyph)) return glyph
    const ems = USUAL_WIDTHS.find(([letters]) => letters.test(glyph.text))?.[1] ?? 0.58
    return { ...glyph, right: glyph.left + ems * glyph.size }
  })
}

function isUnmapped(code: number): boolean {
  const isControl = code < 32 && code !== LINE_END_HYPHEN && (code < 9 || code > 13)
  return isControl || code === 0xfffd || code > 0x10ffff
}

function settingOf(pdfium: Pdfium, textPage: number, at: number, object: number): Setting {
  const { call, scratch } = pdfium
  const bold =
    BOLD_NAME.test(pdfium.fontName(textPage, at)) ||
    call.FPDFTextObj_GetTextRenderMode(object) === FILL_AND_STROKE
  call.FPDFText_GetMatrix(textPage, at, scratch)
  const fontSize = call.FPDFText_GetFontSize(textPage, at)
  const [a, b] = [pdfium.float(0) * Math.sign(fontSize), pdfium.float(1) * Math.sign(fontSize)]
  const stated = Math.abs(
    (fontSize * (a * pdfium.float(3) - b * pdfium.float(2))) / Math.hypot(a, b),
  )
  const quarters = Math.atan2(b, a) / (Math.PI / 2)
  const isStraight = Math.abs(quarters - Math.round(quarters)) < SLANT_MAX

  // A Type 3 font has a scale of its own, so its stated size may mean nothing.
  call.FPDFText_GetLooseCharBox(textPage, at, scratch)
  const drawn = Math.max(pdfium.float(2) - pdfium.float(0), pdfium.float(1) - pdfium.float(3))
  const size = drawn > stated * 3 ? drawn : stated
  return {
    turns: isStraight && size > 0 ? (Math.round(quarters) + 4) % 4 : undefined,
    size: Math.round(size * 4) / 4 || size,
    bold,
  }
}
