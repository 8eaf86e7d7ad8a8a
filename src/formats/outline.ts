import type { Part } from './find-headings.js'

interface OpenHeading {
  readonly part: Part
  readonly level: number
  /** Whether a numbered heading has been placed under it. */
  holdsLabels: boolean
}

/**
 * Gives headings their levels, in reading order. Numbered ones nest by what they are (편, 장, 절,
 * 관, 조) however the file styles them, so every format gives the same outline. Level 1 is left
 * to unnumbered top-level headings, the first of which is the title.
 */
export class HeadingLevels {
  readonly #open: OpenHeading[] = []

  levelOf(heading: Part, previous: Part | undefined): number {
    const isCaption = !heading.label && previous?.label?.rank === 0 && !previous.styledLevel
    if (!isCaption) this.#closeFor(heading)

    const parent = this.#open.at(-1)
    const isTop = !parent && !heading.label && heading.styledLevel === 1
    const level = isTop ? 1 : (parent?.level ?? 1) + 1
    if (heading.label) for (const open of this.#open) open.holdsLabels = true
    this.#open.push({ part: heading, level, holdsLabels: false })
    return level
  }

  #closeFor(heading: Part): void {
    const outermost = this.#open.findIndex((open, depth) => this.#closes(heading, open, depth))
    if (outermost >= 0) this.#open.length = outermost
  }

  #closes({ label, styledLevel }: Part, open: OpenHeading, depth: number): boolean {
    const { label: openLabel, styledLevel: openLevel } = open.part
    if (label && openLabel) {
      if (label.rank === 0) return true
      // A form may have articles of its own; a rulebook may go on after a table in its middle.
      if (openLabel.kind === 'annex') return !open.holdsLabels && label.number !== 1
      if (openLabel.kind === 'supplement') return label.kind === 'division'
      return label.rank <= openLabel.rank
    }
    if (styledLevel === undefined || (label && open.level === 1)) return false
    if (openLevel !== undefined) return styledLevel <= openLevel
    // A styled heading ends an unstyled one, unless that is an annex that it captions.
    const caption = openLabel?.rank === 0 ? this.#open[depth + 1]?.part : undefined
    return styledLevel <= (caption?.styledLevel ?? Infinity)
  }
}
