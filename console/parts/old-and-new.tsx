import type { ComponentChildren, VNode } from 'preact'
import { t } from '../shell/words.js'
import { type Marks, marking, Prose } from './prose.js'

interface Side {
  readonly text: string
  readonly marks: Marks
}

export interface Comparison {
  readonly heading: ComponentChildren
  readonly before: Side | null
  readonly after: Side | null
}

/** 신구조문대비표: each clause's old wording beside its new one. */
export function OldAndNew({ rows }: { rows: readonly Comparison[] }): VNode {
  const [old, now] = [t('개정 전', 'Before'), t('개정 후', 'After')]
  const cell = (side: Side | null, tag: 'del' | 'ins', heading: string, absent: string): VNode => (
    <td data-heading={heading}>
      {side ? (
        <Prose text={side.text} inline={marking(side.marks, tag)} />
      ) : (
        <span class="muted">{absent}</span>
      )}
    </td>
  )
  return (
    <table class="comparison">
      <thead>
        <tr>
          <th scope="col">{old}</th>
          <th scope="col">{now}</th>
        </tr>
      </thead>
      {rows.map(({ heading, before, after }, at) => (
        <tbody key={at}>
          <tr>
            <th scope="rowgroup" colSpan={2}>
              {heading}
            </th>
          </tr>
          <tr>
            {cell(before, 'del', old, t('〈신설〉', '(new)'))}
            {cell(after, 'ins', now, t('〈삭제〉', '(deleted)'))}
          </tr>
        </tbody>
      ))}
    </table>
  )
}
