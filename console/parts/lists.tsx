import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import { linkHere, route } from '../shell/route.js'
import { count, t } from '../shell/words.js'

const SHOWN_AT_ONCE = 50

/** Draws a long list a part at a time. */
export function Some<Item>(props: {
  of: readonly Item[]
  children: (shown: readonly Item[]) => ComponentChildren
}): VNode {
  const [limit, setLimit] = useState(SHOWN_AT_ONCE)
  const left = props.of.length - limit
  return (
    <>
      {props.children(props.of.slice(0, limit))}
      {left > 0 && (
        <button type="button" class="more" onClick={() => setLimit(limit * 2)}>
          {t(`더 보기 (${count(left)}개 남음)`, `Show more (${count(left)} left)`)}
        </button>
      )}
    </>
  )
}

export type Column<Row> = readonly [
  heading: string,
  cell: (row: Row) => ComponentChildren,
  style?: 'number' | 'tight' | 'actions',
]

/** On a phone, each row becomes a block, with the headings beside its cells. */
export function Table<Row>(props: {
  rows: readonly Row[]
  columns: readonly Column<Row>[]
  keyOf?: (row: Row) => string
}): VNode {
  const { rows, columns, keyOf } = props
  return (
    <Some of={rows}>
      {(shown) => (
        <table class="list">
          <thead>
            <tr>
              {columns.map(([heading, , style]) => (
                <th key={heading} scope="col" class={style}>
                  <span class={style === 'actions' ? 'unseen' : undefined}>{heading}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, at) => (
              <tr key={keyOf?.(row) ?? at}>
                {columns.map(([heading, cell, style]) => (
                  <td key={heading} data-heading={heading} class={style}>
                    <div>{cell(row)}</div>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Some>
  )
}

/** The link keeps the cursor of every page so far. */
export function currentCursor(): string | undefined {
  return route.value.params.getAll('page').at(-1)
}

export function Pager({ next }: { next: string | null }): VNode | null {
  const pages = route.value.params.getAll('page')
  if (!next && pages.length === 0) return null
  const turn = (label: string, page: string[]): VNode => (
    <a class="button" href={linkHere({ page })}>
      {label}
    </a>
  )
  return (
    <nav class="row end" aria-label={t('쪽 이동', 'Pages')}>
      <span class="muted">{t(`${pages.length + 1}쪽`, `Page ${pages.length + 1}`)}</span>
      {pages.length > 0 && turn(t('이전', 'Previous'), pages.slice(0, -1))}
      {next && turn(t('다음', 'Next'), [...pages, next])}
    </nav>
  )
}
