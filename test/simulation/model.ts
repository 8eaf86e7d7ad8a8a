// The plain model: what each file has ever said, and what the syncs that returned have promised.

export interface Version {
  /** One word for each section; null while the file does not exist. */
  readonly words: readonly string[] | null
  /** Those that its front matter names, if it does. */
  readonly own?: readonly string[] | null
  /** Those that it names and its path's rule allows. Null for the whole tenant. */
  readonly readers: readonly string[] | null
  /** If it came by a slip: the version whose text it has, and which a sync had read by then. */
  readonly slippedFrom?: Version
  /** A bad save, which no sync can take in. Only the readers that it still names count. */
  readonly damage?: 'emptied' | 'undecodable'
  /** When it comes into force; null for "from its activation". */
  readonly day: string | null
}

/** A sync that returned has read one of the versions `first` to `last`. */
interface Acknowledgement {
  readonly first: number
  readonly last: number
  /** Then only its readers hold. */
  readonly hasFailed: boolean
  /** Then its text is served, perhaps to fewer than it names. */
  readonly isHeld: boolean
  readonly day: string
}

export const ABSENT: Version = { words: null, readers: [], day: null }

export class Violation extends Error {
  constructor(
    readonly promise: 'Current' | 'Permitted' | 'Meant' | 'Minimal' | 'Findable' | 'Converges',
    detail: string,
  ) {
    super(`${promise}: ${detail}`)
  }
}

/** `reader` is a principal, or null for the operator. */
export function allows({ words, readers }: Version, reader: string | null) {
  return words !== null && (reader === null || readers === null || readers.includes(reader))
}

export class File {
  readonly versions: Version[] = [ABSENT]
  readonly acknowledgements: Acknowledgement[] = []
  /** No version before this one may be served again, since a later one has been. */
  #floor = 0

  constructor(
    readonly path: string,
    /** The readers of the path rule that covers it. */
    readonly rule: readonly string[] | null = null,
  ) {}

  write(version: Version) {
    const { rule } = this
    // An empty file names nobody, whatever was meant to be in it.
    const own = version.damage === 'emptied' ? null : (version.own ?? null)
    const readers = own && rule ? own.filter((name) => rule.includes(name)) : (own ?? rule)
    this.versions.push(version.words ? { ...version, own, readers } : ABSENT)
  }

  /** Whether a sync has taken its latest version in, whole. */
  get isSynced() {
    const at = this.versions.length - 1
    return this.acknowledgements.some((one) => one.first === at && !one.hasFailed && !one.isHeld)
  }

  get latest() {
    return this.versions.at(-1) as Version
  }

  /** Throws unless a reader may be given these words, or none, for a day: today or another. */
  judge(words: readonly string[] | null, reader: string | null, day: string, today: string) {
    const mayWait = (version: Version, since: string) => (version.day ?? since) > day
    const alike = [...this.versions.keys()].filter(
      (at) => String(this.versions[at].words) === String(words),
    )
    const laterThan = (at: number) => this.acknowledgements.filter(({ first }) => first > at)
    const readBy = ({ first, last }: Acknowledgement) => this.versions.slice(first, last + 1)

    const current = alike.filter(
      (at) =>
        (at >= this.#floor || day < today) &&
        // Today, a document of which nothing is in force yet shows what will be first.
        (day === today || (this.versions[at].day ?? day) <= day) &&
        laterThan(at).every((known) =>
          readBy(known).some((version) => known.hasFailed || mayWait(version, known.day)),
        ),
    )
    const what = `${this.path} gives ${reader ?? 'the operator'} [${words ?? ''}] for ${day}`
    if (current.length === 0) throw new Violation('Current', what)
    if (reader === null) {
      if (day === today) this.#floor = current[0]
      return
    }

    // Readers that were added count only once the text that they came with has been published.
    const isPermitted = (at: number) =>
      laterThan(at).every(
        (known) =>
          readBy(known).some((version) => allows(version, reader)) ||
          this.versions
            .slice(known.last + 1)
            .some((version) => allows(version, reader) && mayWait(version, today)),
      )
    const isOwn = (at: number) =>
      allows(this.versions[at], reader) ||
      (day < today && alike.some((other) => allows(this.versions[other], reader)))
    if (!current.some((at) => isOwn(at) && isPermitted(at))) throw new Violation('Permitted', what)
  }
}
