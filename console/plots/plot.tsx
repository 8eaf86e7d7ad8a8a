import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { type Column, Table } from '../parts/lists.js'
import { Empty } from '../parts/states.js'
import { count, t } from '../shell/words.js'
import { type Data, Drawing } from './drawing.js'

/** A drawing as wide as its card, with a legend, and its numbers for those who cannot see it. */
export function Plot(props: {
  title: string
  note: ComponentChildren
  axis: string
  data: Data
}): VNode {
  const { title, note, axis, data } = props
  const frame = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0))
    if (frame.current) observer.observe(frame.current)
    return () => observer.disconnect()
  }, [])
  const filled = [...data.labels.keys()].filter((at) =>
    data.series.some(({ values }) => values[at] !== undefined),
  )
  const columns = data.series.map(
    ({ name, values }): Column<number> => [
      name,
      (at) => (values[at] === undefined ? '–' : count(values[at])),
      'number',
    ],
  )
  return (
    <section class="card stack plot">
      <div>
        <h2>{title}</h2>
        <p class="muted small">{note}</p>
      </div>
      <div ref={frame} class="frame">
        {filled.length === 0 ? (
          <Empty icon="plot" title={t('이 기간에는 기록이 없습니다', 'Nothing in this period')} />
        ) : (
          width > 0 && <Drawing data={data} width={width} title={title} />
        )}
      </div>
      <ul class="legend">
        {data.series.map(({ name, colour }) => (
          <li key={name}>
            <span class={colour} />
            {name}
          </li>
        ))}
      </ul>
      {filled.length > 0 && (
        <details>
          <summary>{t('표로 보기', 'As a table')}</summary>
          <Table rows={filled} columns={[[axis, (at) => data.labels[at]], ...columns]} />
        </details>
      )}
    </section>
  )
}
