import type { Draft, Look } from './draft.js'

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
