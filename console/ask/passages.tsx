import type { VNode } from 'preact'
import { post } from '../api/client.js'
import { useLoad } from '../api/hooks.js'
import type { Answer, SearchResult } from '../api/types.js'
import { Excerpt, InForce, SourceName } from '../parts/source.js'
import { Loaded } from '../parts/states.js'
import { linkHere } from '../shell/route.js'
import { t } from '../shell/words.js'
import type { Scope } from './scope.js'

const PASSAGES = 6

export function Passages(props: { query: string; scope: Scope; answer: Answer }): VNode {
  const body = { query: props.query, limit: PASSAGES, ...props.scope }
  const search = useLoad((signal) => post<SearchResult>('search', body, signal), body)
  const { citations, suggestions } = props.answer
  const shown = new Set([...citations, ...suggestions].map(({ chunkId }) => chunkId))
  return (
    <Loaded from={search}>
      {({ hits }) => {
        const others = hits.filter(({ chunkId }) => !shown.has(chunkId))
        if (others.length === 0) {
          return <p class="muted">{t('더 보여 드릴 조항이 없습니다.', 'Nothing else matches.')}</p>
        }
        return <PassageList passages={others} />
      }}
    </Loaded>
  )
}

/** Each passage is a link that opens it in its document. */
export function PassageList({ passages }: { passages: Answer['suggestions'] }): VNode {
  return (
    <ul class="passages">
      {passages.map((passage) => (
        <li key={passage.chunkId}>
          <a href={linkHere({ cite: passage.chunkId })}>
            <SourceName of={passage} /> <InForce of={passage.inForce} />
            <Excerpt of={passage} />
          </a>
        </li>
      ))}
    </ul>
  )
}
