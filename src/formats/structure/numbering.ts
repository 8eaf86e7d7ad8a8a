const SEQUENCES = {
  lowerLetter: 'abcdefghijklmnopqrstuvwxyz',
  upperLetter: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  syllable: '가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허고노도로모보소오조초코토포호',
  consonant: 'ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ',
  circled: '①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳㉑㉒㉓㉔㉕㉖㉗㉘㉙㉚㉛㉜㉝㉞㉟',
  circledLetter: 'ⓐⓑⓒⓓⓔⓕⓖⓗⓘⓙⓚⓛⓜⓝⓞⓟⓠⓡⓢⓣⓤⓥⓦⓧⓨⓩ',
  circledSyllable: '㉮㉯㉰㉱㉲㉳㉴㉵㉶㉷㉸㉹㉺㉻',
  circledConsonant: '㉠㉡㉢㉣㉤㉥㉦㉧㉨㉩㉪㉫㉬㉭',
  korean: '일이삼사오육칠팔구십',
  hanja: '一二三四五六七八九十',
}
const ROMAN_UNITS = ['', 'I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII', 'IX']
const ROMAN_TENS = ['', 'X', 'XX', 'XXX', 'XL', 'L', 'LX', 'LXX', 'LXXX', 'XC']

export type NumberStyle =
  keyof typeof SEQUENCES | 'decimal' | 'twoDigits' | 'upperRoman' | 'lowerRoman' | 'none'

/** A number past the end of its style's sequence is written in digits. */
export function formatNumber(value: number, style: NumberStyle): string {
  if (style === 'none') return ''
  if (style === 'decimal' || value < 1) return String(value)
  if (style === 'twoDigits') return String(value).padStart(2, '0')
  if (style !== 'upperRoman' && style !== 'lowerRoman') {
    return SEQUENCES[style][value - 1] ?? String(value)
  }
  if (value > 99) return String(value)
  const roman = `${ROMAN_TENS[Math.floor(value / 10)]}${ROMAN_UNITS[value % 10]}`
  return style === 'upperRoman' ? roman : roman.toLowerCase()
}

export interface NumberLevel {
  /** `%1` stands for the number of the first level, and so on. */
  readonly pattern: string
  readonly style: NumberStyle
  readonly start: number
  /** It goes on counting after a higher level, as articles do across chapters. */
  readonly continues?: boolean
}

/** The running numbers of one automatic list. */
export class Counter {
  readonly #counts: (number | undefined)[] = []

  next(levels: readonly (NumberLevel | undefined)[], depth: number): string {
    const level = levels[depth]
    if (!level) return ''
    this.#counts[depth] = (this.#counts[depth] ?? level.start - 1) + 1
    levels.forEach((deeper, at) => {
      if (at > depth && !deeper?.continues) this.restart(at)
    })
    return level.pattern.replace(/%(\d)/g, (_, place: string) => {
      const at = Number(place) - 1
      this.#counts[at] ??= levels[at]?.start ?? 1
      return formatNumber(this.#counts[at], levels[at]?.style ?? 'decimal')
    })
  }

  restart(depth: number): void {
    this.#counts[depth] = undefined
  }
}

export function bullet(depth: number): string {
  return `${'  '.repeat(Math.min(Math.max(depth, 0), 8))}- `
}
