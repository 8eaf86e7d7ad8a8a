import type { ChangePage, Connector, ConnectorItem } from '../../src/index.js'

interface Page {
  path: string
  text: string
  readers: ConnectorItem['readers']
  title?: string
  version: number
}

/** A wiki in memory, with immutable ids, permissions of its own and a log of changes. */
export class MemoryWiki {
  readonly pages = new Map<string, Page>()
  /** The id of each page that was downloaded, and each cursor that the feed was asked for. */
  downloads: string[] = []
  cursors: (string | undefined)[] = []
  opened = 0
  closed = 0
  /** Ids whose content, or whose permissions, cannot be read. */
  readonly unreadable = new Set<string>()
  readonly undescribed = new Set<string>()
  /** Called before each page of the feed, and before each item of a listing. */
  beforeEach: ((at: number) => unknown) | undefined
  readonly #log: string[] = []
  #oldestCursor = 0

  put(id: string, changes: Partial<Page>) {
    const page = this.pages.get(id) ?? {
      path: `${id}.md`,
      text: '',
      readers: 'everyone',
      version: 0,
    }
    this.pages.set(id, { ...page, ...changes, version: page.version + ('text' in changes ? 1 : 0) })
    this.#log.push(id)
  }

  delete(id: string) {
    this.pages.delete(id)
    this.#log.push(id)
  }

  /** No cursor that was given so far is known any longer. */
  expireCursors() {
    this.#oldestCursor = this.#log.push('')
  }

  readonly withFeed = (): Connector => ({
    ...this.#open(),
    changes: (cursor, retry) => this.#changes(cursor, retry),
  })

  readonly withListing = (): Connector => ({ ...this.#open(), list: () => this.#list() })

  #open() {
    this.opened++
    return {
      read: async ({ id }: ConnectorItem) => {
        if (this.unreadable.has(id)) throw new Error('status 503')
        this.downloads.push(id)
        return this.pages.get(id).text
      },
      close: () => void this.closed++,
    }
  }

  #item(id: string) {
    if (this.undescribed.has(id)) return { id, problem: 'Its permissions cannot be read.' }
    const { path, readers, title, version } = this.pages.get(id)
    return { id, path, readers, changeToken: String(version), fields: { title } }
  }

  async *#list() {
    for (const [at, id] of [...this.pages.keys()].entries()) {
      await this.beforeEach?.(at)
      yield this.#item(id)
    }
  }

  /** One change a page. A cursor is a place in the log, then the ids that are still to be listed. */
  async *#changes(cursor: string | undefined, retry: readonly string[]) {
    this.cursors.push(cursor)
    let [position, ...unlisted] = cursor
      ? JSON.parse(cursor)
      : [this.#log.length, ...this.pages.keys()]
    if (position < this.#oldestCursor) return yield { expired: true } as const
    unlisted.push(...retry)
    for (let at = 0; ; at++) {
      await this.beforeEach?.(at)
      const isLast = unlisted.length === 0 && position === this.#log.length
      const ids = isLast ? [] : [unlisted.shift() ?? this.#log[position++]]
      const page: ChangePage = {
        upserts: ids.filter((id) => this.pages.has(id)).map((id) => this.#item(id)),
        deletions: ids.filter((id) => id && !this.pages.has(id)),
        cursor: JSON.stringify([position, ...unlisted]),
      }
      yield page
      if (isLast) return
    }
  }
}
