import { diffArrays } from 'diff'
import type { RevisionRow } from '../../catalog/tables.js'
import type { Database } from '../../catalog/types.js'
import {
  findRevision,
  noEarlierRevision,
  readDocumentHistory,
  readRevision,
  revisionBefore,
} from '../../documents/history/revisions.js'
import type { DocumentName } from '../../documents/lineage.js'
import { canonicalJson } from '../../identity/hash.js'
import type { Metadata } from '../../identity/types.js'
import { unique } from '../../support/collections.js'
import { isoTime } from '../../support/time.js'
import { contentOf } from '../../sync/parse/revision.js'
import { type Clause, type ClausePair, clausesOf, pairClauses, unnumbered } from './clauses.js'

/** Finding the changed words costs the square of their number. Past it, all of them are marked. */
const WORD_EDITS_MAX = 600

export interface DiffOptions {
  /** A revision's id, or its start. By default, the one published before `to`. */
  readonly from?: string | undefined
  /** By default, the one published last. */
  readonly to?: string | undefined
}

interface ClauseText extends Clause {
  /** The words that the other side lacks, as offsets in `text`. */
  readonly marks: readonly (readonly [start: number, end: number])[]
}

export interface ClauseChange {
  readonly change: 'added' | 'removed' | 'changed' | 'renumbered'
  readonly before: ClauseText | null
  readonly after: ClauseText | null
}

export interface Diff {
  readonly connector: string
  readonly document: string
  readonly from: { readonly revisionId: string; readonly createdAt: string }
  readonly to: Diff['from']
  readonly clauses: readonly ClauseChange[]
  /** How many clauses are the same in both. */
  readonly unchanged: number
  /** The metadata that differs, the title included. */
  readonly fields: readonly {
    readonly key: string
    readonly before: unknown
    readonly after: unknown
  }[]
}

export async function diffRevisions(
  db: Database,
  name: DocumentName,
  options: DiffOptions,
): Promise<Diff> {
  const history = await readDocumentHistory(db, name)
  const toId = options.to ?? history.document.published_revision
  if (toId === null) throw noEarlierRevision(history)
  const to = findRevision(history, toId)
  const from =
    options.from === undefined ? revisionBefore(history, to) : findRevision(history, options.from)
  const before = await readRevision(db, name.tenant, from.id)
  const after = await readRevision(db, name.tenant, to.id)

  const pairs = pairClauses(clausesOf(contentOf(before)), clausesOf(contentOf(after)))
  const clauses = pairs.filter((pair) => pair.before?.text !== pair.after?.text).map(changeOf)
  return {
    connector: history.document.connector,
    document: history.document.document_id,
    from: { revisionId: from.id, createdAt: isoTime(from.created_at) },
    to: { revisionId: to.id, createdAt: isoTime(to.created_at) },
    clauses,
    unchanged: pairs.length - clauses.length,
    fields: changedFields(before, after),
  }
}

function changeOf({ before, after }: ClausePair): ClauseChange {
  const whole = (clause: Clause | null): ClauseText | null =>
    clause && { ...clause, marks: [[0, clause.text.length]] }
  const unmarked = { before: whole(before), after: whole(after) }
  if (!before || !after) return { change: before ? 'removed' : 'added', ...unmarked }

  const change = unnumbered(before) === unnumbered(after) ? 'renumbered' : 'changed'
  const edits = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: WORD_EDITS_MAX })
  if (!edits) return { change, ...unmarked }
  const marked = (clause: Clause, otherSide: 'added' | 'removed'): ClauseText => {
    const marks: [number, number][] = []
    let end = 0
    for (const edit of edits.filter((one) => !one[otherSide])) {
      const start = end
      end += edit.value.join('').length
      if (!edit.added && !edit.removed) continue
      const last = marks.at(-1)
      if (last && /^ ?$/.test(clause.text.slice(last[1], start))) last[1] = end
      else marks.push([start, end])
    }
    return { ...clause, marks }
  }
  return { change, before: marked(before, 'added'), after: marked(after, 'removed') }
}

function wordsOf({ text }: Clause): string[] {
  return text.match(/(?:[\p{L}\p{N}\p{M}]|(?<=\d)[.,](?=\d))+|\s+|./gsu) ?? []
}

function changedFields(before: RevisionRow, after: RevisionRow): Diff['fields'] {
  const fieldsOf = ({ metadata, title }: RevisionRow): Map<string, unknown> =>
    new Map(Object.entries({ ...(JSON.parse(metadata) as Metadata), title }))
  const [old, now] = [fieldsOf(before), fieldsOf(after)]
  return unique([...old.keys(), ...now.keys()])
    .map((key) => ({ key, before: old.get(key) ?? null, after: now.get(key) ?? null }))
    .filter((field) => canonicalJson(field.before) !== canonicalJson(field.after))
}
