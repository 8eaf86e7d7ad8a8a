import { existsSync } from 'node:fs'
import { sql } from 'kysely'
import { storedReaders } from '../../catalog/documents.js'
import { isS3 } from '../../connectors/location.js'
import { type Hold, isWithin, type RenamedFolder, readersOf } from './access.js'
import type { Known, KnownDocument } from './known.js'
import { type Origin, rulesAt } from './origins.js'

/**
 * The restricted folders of a connector that seem to have been renamed. A file that is new in such
 * a folder, or was rewritten on the way, has no known text, but would have been under the same rule.
 */
export class RenamedFolders {
  readonly #folders: RenamedFolder[]
  readonly #ruledOut = new Set<string>()

  private constructor(
    readonly known: Known,
    readonly connector: string,
    folders: RenamedFolder[],
  ) {
    this.#folders = folders
  }

  /** Begins with those that still have a held document. */
  static async open(known: Known, connector: string): Promise<RenamedFolders> {
    const rows = await known.db
      .selectFrom('document_access as held')
      .innerJoin('documents', (join) =>
        join
          .onRef('documents.tenant', '=', 'held.tenant')
          .onRef('documents.source_key', '=', 'held.source_key'),
      )
      .select(['renamed_folder', 'held.source_key'])
      .where('held.tenant', '=', known.tenant)
      .where('held.connector', '=', connector)
      .where('renamed_folder', 'is not', null)
      .where('listed', '=', 1)
      .execute()
    const listed = rows.filter(
      ({ source_key }) => known.documents.get(source_key)?.row.listed !== 0,
    )
    const folders = new Set(listed.map((row) => row.renamed_folder as string))
    return new RenamedFolders(
      known,
      connector,
      [...folders].map((folder) => JSON.parse(folder)),
    )
  }

  /**
   * The folder with which a document left its rule, if it did. Where that is news, also the
   * documents that came into it with the same sync.
   */
  async detect(
    { row, access }: KnownDocument,
    origin: Origin,
  ): Promise<{ folder: RenamedFolder; inside: string[] } | undefined> {
    const { connector } = origin.row
    const folder = { connector, ...differingFolders(origin.row.path, row.path) }
    const key = JSON.stringify(folder)
    if (this.#folders.some((one) => JSON.stringify(one) === key)) return { folder, inside: [] }
    if (origin.access.stated.rules.length === 0 || this.#ruledOut.has(key)) return undefined

    const inside = (await this.#isGone(folder)) ? await this.#under(this.connector, folder.to) : []
    const isNewFolder =
      inside.length > 0 &&
      inside.every(
        (one) =>
          one.row.published_revision === null ||
          (one.access.isNew && one.access.readBy >= access.readBy),
      )
    if (!isNewFolder) {
      this.#ruledOut.add(key)
      return undefined
    }
    this.#folders.push(folder)
    return { folder, inside: inside.map((one) => one.row.source_key) }
  }

  /** Closes a new document that its folder's earlier name would have kept from some readers. */
  holdOf({ row, access }: KnownDocument): Hold | undefined {
    const readers = readersOf(access.stated)
    for (const { connector, from, to } of this.#folders) {
      if (!row.path.startsWith(to)) continue
      const required = rulesAt(this.known.settings.get(connector), from + row.path.slice(to.length))
      if (isWithin(readers, required)) continue
      const folder = { connector, from, to }
      return {
        cause: 'renamed folder',
        required,
        isClosed: true,
        folder,
        refused: storedReaders(readers),
      }
    }
    return undefined
  }

  async #isGone({ connector, from, to }: RenamedFolder): Promise<boolean> {
    if (connector === this.connector) {
      return from !== '' && (await this.#under(connector, from)).every(({ row }) => !row.listed)
    }
    const [before, now] = [connector, this.connector].map(
      (name) => this.known.settings.get(name)?.path,
    )
    return from === to && Boolean(before && now && !isS3(before) && !existsSync(before))
  }

  async #under(connector: string, folder: string): Promise<KnownDocument[]> {
    const { db, tenant, documents } = this.known
    const rows = await db
      .selectFrom('documents')
      .select('source_key')
      .where('tenant', '=', tenant)
      .where('connector', '=', connector)
      .where(sql<boolean>`substr(path, 1, ${sql.lit([...folder].length)}) = ${folder}`)
      .execute()
    await this.known.load(rows.map((row) => row.source_key))
    return [...documents.values()].filter(
      ({ row }) => row.connector === connector && row.path.startsWith(folder),
    )
  }
}

/** `인사/급여/표.md` and `피플팀/급여/표.md` give `인사/` and `피플팀/`. */
function differingFolders(before: string, after: string): { from: string; to: string } {
  const [from, to] = [before.split('/').slice(0, -1), after.split('/').slice(0, -1)]
  while (from.length > 0 && from.at(-1) === to.at(-1)) {
    from.pop()
    to.pop()
  }
  const joined = (names: string[]): string => names.map((name) => `${name}/`).join('')
  return { from: joined(from), to: joined(to) }
}
