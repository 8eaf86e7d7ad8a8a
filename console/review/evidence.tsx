import { diffArrays } from 'diff'
import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { VerifiedAnswer } from '../api/types.js'
import { documentLink } from '../documents/labels.js'
import { type Comparison, OldAndNew } from '../parts/old-and-new.js'
import { Prose } from '../parts/prose.js'

/** Finding the changed words costs the square of their number. Past it, none is marked. */
const WORD_EDITS_MAX = 600

function compare(before: string | null, after: string | null): Omit<Comparison, 'heading'> {
  const wordsOf = (text: string | null): string[] => text?.match(/\s+|\S+/g) ?? []
  const edits = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: WORD_EDITS_MAX }) ?? []
  const sideOf = (text: string | null, own: 'added' | 'removed'): Comparison['before'] => {
    const marks: [number, number][] = []
    let end = 0
    for (const edit of edits.filter((one) => one[own] || !(one.added || one.removed))) {
      const start = end
      end += edit.value.join('').length
      if (edit[own]) marks.push([start, end])
    }
    return text === null ? null : { text, marks }
  }
  return { before: sideOf(before, 'removed'), after: sideOf(after, 'added') }
}

/** The clauses that an answer rests on: changed ones old beside new, the others folded. */
export function Evidence({ of }: { of: VerifiedAnswer['evidence'] }): VNode {
  const changed = useMemo(
    () =>
      of
        .filter(({ change }) => change !== 'none')
        .map((one) => ({ ...one, ...compare(one.before, one.after) })),
    [of],
  )
  const rows = changed.map((one) => ({
    ...one,
    heading: (
      <>
        <a href={documentLink(one)}>{one.document}</a> {one.heading}
      </>
    ),
  }))
  return (
    <>
      {rows.length > 0 && <OldAndNew rows={rows} />}
      {of
        .filter(({ change }) => change === 'none')
        .map(({ document, heading, after }, at) => (
          <details key={at}>
            <summary>
              {document} · {heading}
            </summary>
            <Prose text={after ?? ''} />
          </details>
        ))}
    </>
  )
}
