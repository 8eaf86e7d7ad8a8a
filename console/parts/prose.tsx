import type { ComponentChildren, VNode } from 'preact'

export type Marks = readonly (readonly [start: number, end: number])[]

/** Draws a run of text that starts at an offset of the whole. */
type Inline = (text: string, offset: number) => ComponentChildren

const TABLE = /(?:^\|.*\|.*(?:\n|$))+/gm
const CELL = /(?:\\.|[^|\\\n])*\||[^|\n]+$/g
const RULE = /^[|\s:]*---[|\s:-]*$/

/** Wraps the marked ranges, which are in order. */
export function marking(marks: Marks, Tag: 'mark' | 'ins' | 'del'): Inline {
  return (text, offset) => {
    const pieces: ComponentChildren[] = []
    let at = 0
    for (const [from, to] of marks) {
      const [start, end] = [Math.max(from - offset, at), Math.min(to - offset, text.length)]
      if (start >= end) continue
      pieces.push(text.slice(at, start), <Tag>{text.slice(start, end)}</Tag>)
      at = end
    }
    return [...pieces, text.slice(at)]
  }
}

/** A document's or a model's text. Rows between bars become a table; all else stays as it is. */
export function Prose(props: { text: string; offset?: number; inline?: Inline }): VNode {
  const { text, offset = 0, inline = (run) => run } = props
  const blocks: VNode[] = []
  let at = 0
  const paragraphsUntil = (end: number): void => {
    for (const { 0: run, index } of text.slice(at, end).matchAll(/.+(?:\n.+)*/g)) {
      blocks.push(<p>{inline(run, offset + at + index)}</p>)
    }
  }
  for (const { 0: table, index } of text.matchAll(TABLE)) {
    paragraphsUntil(index)
    blocks.push(<Grid text={table} offset={offset + index} inline={inline} />)
    at = index + table.length
  }
  paragraphsUntil(text.length)
  return <div class="prose">{blocks}</div>
}

function Grid({ text, offset, inline }: { text: string; offset: number; inline: Inline }): VNode {
  const rows = [...text.matchAll(/^\|(.*)/gm)].filter(([line]) => !RULE.test(line))
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must scroll by keyboard
    <div class="grid" tabIndex={0}>
      <table>
        <tbody>
          {rows.map(({ 1: line = '', index: start }) => (
            <tr key={start}>
              {[...line.matchAll(CELL)].map(({ 0: cell, index }) => (
                <td key={index} class={cell.endsWith('|') ? undefined : 'after'}>
                  {inline(cell.replace(/\|$/, ''), offset + start + 1 + index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
