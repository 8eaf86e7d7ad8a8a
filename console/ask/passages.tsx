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
  const cited = new Set(props.answer.citations.map(({ chunkId }) => chunkId))
  return (
    <Loaded from={search}>
      {({ hits }) => {
        const others = hits.filter(({ chunkId }) => !cited.has(chunkId))
        if (others.length === 0) {
          return <p class="muted">{t('더 보여 드릴 조항이 없습니다.', 'Nothing else matches.')}</p>
        }
        return (
          <ul class="passages">
            {others.map((hit) => (
              <li key={hit.chunkId}>
                <a href={linkHere({ cite: hit.chunkId })}>
                  <SourceName of={hit} /> <InForce of={hit.inForce} />
                  <Excerpt of={hit} />
                </a>
              </li>
            ))}
          </ul>
        )
      }}
    </Loaded>
  )
}
