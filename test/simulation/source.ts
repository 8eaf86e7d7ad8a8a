import type { Entry, Listing } from '../../src/connectors/types.js'
import { sha256 } from '../../src/identity/hash.js'
import { JeongbonError } from '../../src/support/errors.js'
import { ABSENT, allows, File, type Version, Violation } from './model.js'
import type { Random } from './random.js'

export const PRINCIPALS = ['kim', 'lee']
const READER_LISTS = [null, null, ['kim'], ['lee'], PRINCIPALS, []]

export const RULES = { 'c.md': ['kim'] }

export function bytesOf({ words, own: readers, day, damage }: Version) {
  if (damage === 'emptied') return Buffer.alloc(0)
  const fields = [readers && `readers: [${readers}]\n`, day && `from: ${day}\n`].filter(Boolean)
  // The hash keeps one word's section from looking like a copy of another's.
  const sections = (words ?? []).map(
    (word) => `## Part\n\nThe rule is ${word} ${sha256(word)}.\n\n`,
  )
  const bytes = Buffer.from(`---\nkind: rule\n${fields.join('')}---\n${sections.join('')}`)
  return damage ? Buffer.concat([bytes, Buffer.alloc(64, 1)]) : bytes
}

export const wordsIn = (text: string): string[] => text.match(/\bw\d+/g) ?? []

/** A folder that people keep changing. */
export class Source {
  readonly files: readonly File[]
  /** The slips that a sync with `allowWidening` may have read. */
  readonly #confirmed = new Set<Version>()
  #words = 0
  /** Whether files are also emptied or broken, and listings have gaps. */
  hasBadFiles = false

  constructor(
    readonly random: Random,
    /** The day on which a new text comes into force. Files that have dates are never moved. */
    readonly effectiveDay?: () => string | null,
    rules: Record<string, string[]> = {},
  ) {
    this.files = ['a.md', 'b.md', 'c.md'].map((path) => new File(path, rules[path]))
  }

  /** Makes one random change, and says which. */
  change() {
    const { random } = this
    // Most changes meet the same file, since that is where they can go wrong.
    const file = random.chance(0.5) ? this.files[0] : random.pick(this.files)
    const { latest } = file
    const { words } = latest
    const fresh = () => `w${++this.#words}`
    const rewritten = (words: string[], own = latest.own): Version => ({
      words,
      own,
      readers: null,
      day: this.effectiveDay?.() ?? null,
    })
    const other = random.pick(this.files.filter((one) => one !== file))
    const slipped = (changes: Partial<Version>): Version => ({
      ...latest,
      slippedFrom: latest.slippedFrom ?? (file.isSynced ? latest : undefined),
      ...changes,
    })
    const changes = words
      ? {
          edit: () => rewritten(words.with(random.below(words.length), fresh())),
          rewrite: () => rewritten([fresh(), fresh()], random.pick(READER_LISTS)),
          readers: () => ({ ...latest, own: random.pick(READER_LISTS), slippedFrom: undefined }),
          'drop readers of': () => slipped({ own: null }),
          copy: () => {
            const added = random.chance(0.5) ? [] : [fresh()]
            if (!this.effectiveDay) other.write(slipped({ own: null, words: [...words, ...added] }))
            return latest
          },
          ...(this.hasBadFiles && {
            empty: (): Version => ({ ...latest, own: null, damage: 'emptied' }),
            break: (): Version => ({
              ...rewritten([fresh()], random.pick(READER_LISTS)),
              damage: 'undecodable',
            }),
          }),
          revert: () => file.versions.at(-2) as Version,
          delete: () => ABSENT,
          move: () => {
            if (!this.effectiveDay) other.write(slipped({}))
            return ABSENT
          },
        }
      : {
          create: () => rewritten([fresh(), fresh()], random.pick(READER_LISTS)),
          restore: () => file.versions.findLast((old) => old.words) ?? rewritten([fresh()], null),
        }
    const [name, make] = random.pick(Object.entries(changes))
    const version = make()
    if (name !== 'copy') file.write(version)
    const shown = (one: File) =>
      `${one.path}: ${JSON.stringify({ ...one.latest, slippedFrom: undefined })}`
    return `${name} ${shown(file)}; ${shown(other)}`
  }

  /** Saves every damaged file again, whole. */
  mend() {
    for (const file of this.files)
      if (file.latest.damage) file.write({ ...file.latest, damage: undefined })
  }

  /** A sync that confirms every widening is under way, so all slips so far count as meant. */
  confirm() {
    for (const version of this.files.flatMap(({ versions }) => versions))
      this.#confirmed.add(version)
  }

  /** Throws if the reader has restricted words only because of slips that nobody has confirmed. */
  judgeSlips(path: string, words: readonly string[], reader: string) {
    const versions = this.files.flatMap((file) => file.versions)
    const isSlip = (version: Version) =>
      version.slippedFrom && !allows(version.slippedFrom, reader) && !this.#confirmed.has(version)
    const sharing = versions.filter((one) => one.words?.some((word) => words.includes(word)))
    if (sharing.filter((one) => allows(one, reader)).every(isSlip)) {
      throw new Violation('Meant', `${path} gives ${reader} [${words}] by a slip`)
    }
  }

  /** Entries are read when their turn comes, as files are, or at once, as records are. */
  list(step: <T>(name: string, work: () => T) => Promise<T>, isComplete: boolean): Listing {
    const isSnapshot = this.random.chance(0.5)
    const entryOf = (file: File): Entry => {
      const { path, latest: listed } = file
      const read = () => {
        const version = isSnapshot ? listed : file.latest
        if (version.words) return bytesOf(version)
        throw new JeongbonError('FILE_UNREADABLE', 'It is gone.', { hint: '' })
      }
      const hint = `${file.versions.length}`
      return {
        id: path,
        path,
        fileName: path,
        fields: {},
        changeToken: hint,
        read: () => step(`read ${path}`, read),
      }
    }
    const present = this.files.filter(({ latest }) => latest.words)
    const entries = present.slice(isComplete ? 0 : 1).map(entryOf)
    // A bad file of records elsewhere in the folder must keep no deletion from happening.
    const gaps =
      this.hasBadFiles && isComplete && this.random.chance(0.5) ? [{ within: 'faq.jsonl' }] : []
    return {
      entries,
      failures: [],
      complete: isComplete && gaps.length === 0,
      gaps,
      unsupported: {},
    }
  }
}
