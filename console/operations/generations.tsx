import type { VNode } from 'preact'
import { post } from '../api/client.js'
import { useGet } from '../api/hooks.js'
import { useJob } from '../api/jobs.js'
import type { Failure, Generation } from '../api/types.js'
import { Failures } from '../documents/outcome.js'
import { Confirm } from '../parts/dialog.js'
import { Table } from '../parts/lists.js'
import { Badge, JobState, Loaded, Notice } from '../parts/states.js'
import { count, date, shortId, t } from '../shell/words.js'

export function Generations({ isOutdated }: { isOutdated: boolean }): VNode {
  const load = useGet<{ generations: Generation[] }>('generations')
  const build = useJob<{ failures: Failure[] }>('generations/build')
  const configured = load.data?.generations.find(({ isConfigured }) => isConfigured)
  const needsBuild = configured ? configured.state === 'incomplete' : isOutdated
  return (
    <section class="stack">
      <div class="heading">
        <div>
          <h2>{t('색인 세대', 'Generations')}</h2>
          <p class="muted small">
            {t(
              '모델이나 나누는 방식을 바꾸면 새 세대를 만든 뒤 전환합니다.',
              'A new model or chunker fills a new generation, and then takes over.',
            )}
          </p>
        </div>
        {needsBuild && (
          <button
            type="button"
            class="primary"
            aria-busy={build.isBusy}
            onClick={() => build.run({})}
          >
            {t('설정대로 새 세대 만들기', 'Build the configured generation')}
          </button>
        )}
      </div>
      <JobState job={build} />
      <Failures of={build.result?.failures ?? []} />
      <Loaded from={load}>
        {({ generations }) =>
          generations.length > 0 ? (
            <Rows of={generations} />
          ) : (
            <Notice tone="info">
              {t('첫 문서가 들어오면 만들어집니다.', 'The first document makes one.')}
            </Notice>
          )
        }
      </Loaded>
    </section>
  )
}

function Rows({ of }: { of: readonly Generation[] }): VNode {
  const states = {
    serving: <Badge tone="good">{t('사용 중', 'Serving')}</Badge>,
    ready: <Badge tone="info">{t('준비됨', 'Ready')}</Badge>,
    incomplete: <Badge tone="warn">{t('미완성', 'Incomplete')}</Badge>,
  }
  const name = ({ id, model }: Generation): VNode => (
    <>
      <strong>{model ?? t('키워드 검색만', 'Keywords only')}</strong>{' '}
      <code class="muted">{shortId(id)}</code>
    </>
  )
  const actions = ({ id: generation, state }: Generation): VNode => (
    <>
      {state === 'ready' && (
        <Confirm
          label={t('전환', 'Switch')}
          consequence={t(
            '다음 요청부터 이 세대로 검색합니다. 지금 세대는 남아 있어 되돌릴 수 있습니다.',
            'It serves from the next request. The present one stays, so you can switch back.',
          )}
          act={() => post('generations/switch', { generation })}
        />
      )}
      {state !== 'serving' && (
        <Confirm
          label={t('제거', 'Retire')}
          consequence={t(
            '이 세대와 색인을 지웁니다. 다시 쓰려면 새로 만들어야 합니다.',
            'The generation and its index are removed. Using it again takes a new build.',
          )}
          act={() => post('generations/retire', { generation })}
        />
      )}
    </>
  )
  return (
    <Table
      rows={of}
      keyOf={({ id }) => id}
      columns={[
        [t('모델', 'Model'), name],
        [t('상태', 'State'), ({ state }) => states[state], 'tight'],
        [
          t('문서', 'Documents'),
          ({ documents }) => `${count(documents.covered)} / ${count(documents.total)}`,
          'number',
        ],
        [t('만든 날', 'Created'), ({ createdAt }) => date(createdAt), 'tight'],
        [t('작업', 'Actions'), actions, 'actions'],
      ]}
    />
  )
}
