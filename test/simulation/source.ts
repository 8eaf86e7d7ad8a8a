import type { Entry, Listing } from '../../src/connectors/types.js'
import { JeongbonError } from '../../src/support/errors.js'
import { ABSENT, File, type Version } from './model.js'
import type { Random } from './random.js'

export const PRINCIPALS = ['kim', 'lee']
const READER_LISTS = [null, null, ['kim'], ['lee'], PRINCIPALS, []]

function bytesOf({ words, readers, day }: Version) {
  const fields = [readers && `readers: [${readers}]\n`, day && `from: ${day}\n`].filter(Boolean)
  const sections = (words ?? []).map((word) => `## Part\n\nThe rule is ${word}.\n\n`)
  return Buffer.from(`---\nkind: rule\n${fields.join('')}---\n${sections.join('')}`)
}

export const wordsIn = (text: string): string[] => text.match(/\bw\d+/g) ?? []

/** A folder that people keep changing. */
export class Source {
  readonly files = ['a.md', 'b.md', 'c.md'].map((path) => new File(path))
  #words = 0

  constructor(
    readonly random: Random,
    /** The day on which a new text comes into force. Files that have dates are never moved. */
    readonly effectiveDay?: () => string | null,
  ) {}

  /** Makes one random change, and says which. */
  change() {
    const { random } = this
    // Most changes meet the same file, since that is where they can go wrong.
    const file = random.chance(0.5) ? this.files[0] : random.pick(this.files)
    const { latest } = file
    const { words } = latest
    const fresh = () => `w${++this.#words}`
    const rewritten = (words: string[], readers = latest.readers): Version => ({
      words,
      readers,
      day: this.effectiveDay?.() ?? null,
    })
    const changes = words
      ? {
          edit: () => rewritten(words.with(random.below(words.length), fresh())),
          rewrite: () => rewritten([fresh(), fresh()], random.pick(READER_LISTS)),
          readers: () => ({ ...latest, readers: random.pick(READER_LISTS) }),
          revert: () => file.versions.at(-2) as Version,
          delete: () => ABSENT,
          move: () => {
            const target = random.pick(this.files.filter((other) => other !== file))
            if (!this.effectiveDay) target.versions.push(latest)
            return ABSENT
          },
        }
      : {
          create: () => rewritten([fresh(), fresh()], random.pick(READER_LISTS)),
          restore: () => file.versions.findLast((old) => old.words) ?? rewritten([fresh()], null),
        }
    const [name, make] = random.pick(Object.entries(changes))
    file.versions.push(make())
    return `${name} ${file.path}: ${JSON.stringify(file.latest)}`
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
    return { entries, failures: [], complete: isComplete, unsupported: {} }
  }
}
