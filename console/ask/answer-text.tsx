import type { ComponentChildren, VNode } from 'preact'
import type { Answer, Citation } from '../api/types.js'
import { Icon } from '../parts/icon.js'
import { marking, Prose } from '../parts/prose.js'
import { InForce, SourceName } from '../parts/source.js'
import { linkHere } from '../shell/route.js'
import { t } from '../shell/words.js'

/** As much of an answer as has arrived. Its facts come with the end. */
export interface Said {
  readonly text: string
  readonly citations: readonly Citation[]
  readonly facts?: Answer['facts']
}

const ITEM = /^\s*(?:[-*•·○◦□▪]|[①-⑳]|\(?(?:\d{1,2}(?:의\d)?|[가나다라마바사아자차a-z])[.)]) /
/** A table's note, or the question that an FAQ's answer was written for. */
const ASIDE = /^(?:※|\(Q\. |(?:비고|주|Notes?) ?[:)])/

/** The answer with its facts marked and its citations as links, and then the list of its sources. */
export function AnswerText({ text, citations, facts = [] }: Said): VNode {
  const withFacts = marking(
    facts.map(({ start, end }) => [start, end]),
    'mark',
  )
  const withMarkers = (run: string, offset: number): ComponentChildren =>
    Array.from(run.matchAll(/\[(\d+)\]|[^[]+|\[/g), ({ 0: piece, 1: number, index }) => {
      const cited = citations[Number(number) - 1]
      if (!cited) return withFacts(piece, offset + index)
      const label = t(`근거 ${number}`, `Source ${number}`)
      return (
        <a key={index} class="marker" href={linkHere({ cite: cited.chunkId })} aria-label={label}>
          {number}
        </a>
      )
    })
  const inLines = (run: string, offset: number): ComponentChildren =>
    Array.from(run.matchAll(/.+/g), ({ 0: line, index }) => (
      <span key={index} class={classOf(line, offset + index)}>
        {withMarkers(line, offset + index)}
      </span>
    ))
  return (
    <>
      <Prose text={text} inline={inLines} />
      <ol class="citations" aria-label={t('근거', 'Sources')}>
        {citations.map((citation, at) => (
          <li key={citation.chunkId}>
            <a href={linkHere({ cite: citation.chunkId })}>
              <span class="marker">{at + 1}</span>
              <SourceName of={citation} />
              <InForce of={citation.inForce} />
              <Icon name="arrow" />
            </a>
          </li>
        ))}
      </ol>
    </>
  )
}

function classOf(line: string, offset: number): string {
  if (ITEM.test(line)) return 'line item'
  return offset > 0 && ASIDE.test(line) ? 'line aside' : 'line'
}
