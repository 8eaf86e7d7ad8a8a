export interface Tag {
  readonly name: string
  readonly kind: 'open' | 'close' | 'empty'
  readonly attributes: string
  readonly end: number
}

const TAG_START = /<(\/?)([A-Za-z][\w.:-]{0,63}(?=[\s/>])|(?=>))/y
const ATTRIBUTE_NAME = /\s*[A-Za-z_:@][\w.:-]*(\s*=\s*)?/y
const ATTRIBUTE_VALUE = /"[^"]*"|'[^']*'|(?:[^\s"'<>{/]|\/(?!>)){1,2048}/y
const EXPRESSION_START = /\s*\{/y
const TAG_END = /\s*(\/?)>/y

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

/** Reads the HTML and JSX of one source. No failed search is repeated, which keeps it linear. */
export class TagScanner {
  readonly #source: string
  readonly #absentFrom = new Map<string, number>()
  #closingBraces: Map<number, number> | undefined

  constructor(source: string) {
    this.#source = source
  }

  /** The tag whose `<` is at `start`, if what follows has a tag's syntax. */
  tagAt(start: number): Tag | undefined {
    const opening = matchAt(TAG_START, this.#source, start)
    if (!opening) return undefined
    const attributesStart = start + opening[0].length
    for (let at: number | undefined = attributesStart; at !== undefined; ) {
      const ending = matchAt(TAG_END, this.#source, at)
      if (ending) {
        return {
          name: opening[2] ?? '',
          kind: opening[1] ? 'close' : ending[1] ? 'empty' : 'open',
          attributes: this.#source.slice(attributesStart, at),
          end: at + ending[0].length,
        }
      }
      at = this.#attributeEnd(at)
    }
    return undefined
  }

  /** The offset after the next `terminator`. */
  endOf(terminator: string, from: number): number | undefined {
    if (from >= (this.#absentFrom.get(terminator) ?? Infinity)) return undefined
    const at = this.#source.indexOf(terminator, from)
    if (at >= 0) return at + terminator.length
    this.#absentFrom.set(terminator, from)
    return undefined
  }

  #attributeEnd(start: number): number | undefined {
    const name = matchAt(ATTRIBUTE_NAME, this.#source, start)
    const at = start + (name?.[0].length ?? 0)
    if (name && !name[1]) return at
    const expression = matchAt(EXPRESSION_START, this.#source, at)
    if (expression) {
      this.#closingBraces ??= closingBraces(this.#source)
      return this.#closingBraces.get(at + expression[0].length - 1)
    }
    const value = name && matchAt(ATTRIBUTE_VALUE, this.#source, at)
    return value ? at + value[0].length : undefined
  }
}

/** For the offset of each `{`, the offset after its `}`. */
function closingBraces(source: string): Map<number, number> {
  const ends = new Map<number, number>()
  const open: number[] = []
  for (const brace of source.matchAll(/[{}]/g)) {
    if (brace[0] === '{') open.push(brace.index)
    else ends.set(open.pop() ?? -1, brace.index + 1)
  }
  return ends
}
