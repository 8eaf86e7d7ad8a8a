import type { Block } from '../../types.js'

const PAGE_LENGTH_MAX = 12_000

/** How most of a paragraph's text is set. Sizes compare only within one file. */
export interface Look {
  readonly size: number
  readonly bold: boolean
}

/** A block as a reader finds it, before unstyled headings and lists are told apart. */
export type Draft = Block & { readonly look?: Look | undefined }

export interface DraftDocument {
  readonly drafts: readonly Draft[]
  /** The text of page headers and footers, without page numbers. Repeats are harmless. */
  readonly margins?: readonly string[]
  readonly title?: string | undefined
}

/** Collects the runs of one paragraph. */
export class Runs {
  text = ''
  #size = 0
  #longest = 0
  #bold = true
  #struck = false

  /** Struck text is marked as in Markdown, or a withdrawn rule would read as one in force. */
  add(text: string, look?: Look, struck = false): void {
    const length = text.trim().length
    if (length > 0 && struck !== this.#struck) {
      this.text += '~~'
      this.#struck = struck
    }
    this.text += text
    if (length === 0 || !look) return
    this.#bold &&= look.bold
    if (length > this.#longest) [this.#longest, this.#size] = [length, look.size]
  }

  /** Nothing for a paragraph without text, whose marker then marks nothing. */
  toDrafts(options: { page?: number | undefined; marker?: string; level?: number }): Draft[] {
    const { page, marker, level } = options
    const written = this.#struck ? `${this.text}~~` : this.text
    if (!written.trim()) return []
    const text = marker ? marker + written.trimStart() : written
    if (level) return [{ kind: 'heading', level, text, page }]
    const look = this.#size ? { size: this.#size, bold: this.#bold } : undefined
    return [{ kind: marker?.startsWith(' ') ? 'list' : 'paragraph', text, page, look }]
  }
}

export function textOfDrafts(drafts: readonly Draft[]): string {
  return drafts
    .map((draft) => {
      if (draft.kind !== 'table') return draft.text
      const rows = [draft.header, ...draft.rows].filter((row) => row.some(Boolean))
      return rows.map((row) => row.filter(Boolean).join(', ')).join(';\n')
    })
    .join('\n')
}

/** Like `push(...more)`, which overflows the stack on long arrays. */
export function append<T>(items: T[], more: Iterable<T>): void {
  for (const item of more) items.push(item)
}

/** Pages come from marks that a word processor may not have written, or only for the first few. */
export function withTrustedPages(drafts: readonly Draft[], areMarked: boolean): readonly Draft[] {
  const lengths = new Map<number | undefined, number>()
  for (const draft of drafts) {
    if (draft.kind === 'table') continue
    lengths.set(draft.page, (lengths.get(draft.page) ?? 0) + Math.min(draft.text.length, 2000))
  }
  const isPlausible = [...lengths.values()].every((length) => length <= PAGE_LENGTH_MAX)
  return areMarked && isPlausible ? drafts : drafts.map((draft) => ({ ...draft, page: undefined }))
}
