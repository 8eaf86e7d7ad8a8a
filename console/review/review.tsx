import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { useGet } from '../api/hooks.js'
import type { QaPage } from '../api/types.js'
import { Opener } from '../parts/dialog.js'
import { Icon } from '../parts/icon.js'
import { Heading, Narrow, Tabs } from '../parts/layout.js'
import { currentCursor, Pager } from '../parts/lists.js'
import { Empty, Loaded, Notice } from '../parts/states.js'
import { param, route } from '../shell/route.js'
import { t } from '../shell/words.js'
import { Editor } from './editor.js'
import { UnansweredQuestions } from './unanswered.js'
import { VerifiedCard } from './verified.js'

export function Review(): VNode {
  const tab = param('tab') || 'switched_off'
  const text = param('text')
  const isList = tab !== 'unanswered'
  const query = isList ? { state: tab, text, cursor: currentCursor(), limit: 20 } : { limit: 1 }
  const page = useGet<QaPage>('qa', query)
  const counts = page.data?.counts
  const [verified, setVerified] = useState<{ question: string; on: unknown }>()
  const onVerified = (question: string): void => setVerified({ question, on: route.value })
  return (
    <div class="page">
      <Heading
        title={t('답변 검토', 'Review')}
        lead={t(
          '근거 조항이 바뀐 답변은 바로 중지됩니다. 확인하고 다시 내보내세요.',
          'An answer stops when its clause changes. Check it, and put it back.',
        )}
      >
        <Opener label={[<Icon key="icon" name="plus" />, t('답변 추가', 'Add an answer')]}>
          {(close) => <Editor onVerified={onVerified} close={close} />}
        </Opener>
      </Heading>
      <div class="toolbar">
        <Tabs
          current={tab}
          tabs={[
            ['switched_off', t('검토 대기', 'To review'), counts?.switched_off],
            ['unanswered', t('답하지 못한 질문', 'Unanswered')],
            ['live', t('사용 중', 'Live'), counts?.live],
            ['retired', t('폐기됨', 'Retired'), counts?.retired],
          ]}
        />
        {isList && <Narrow label={t('질문이나 답변으로 찾기', 'Find by question or answer')} />}
      </div>
      {verified?.on === route.value && (
        <Notice tone="good">
          {t('이제 검증된 답변이 나갑니다: ', 'A verified answer is now given for: ')}
          {verified.question}
        </Notice>
      )}
      {isList ? (
        <Loaded from={page}>
          {({ answers, next }) => (
            <>
              {answers.map((one) => (
                <VerifiedCard key={one.id + one.state} of={one} onVerified={onVerified} />
              ))}
              {answers.length === 0 && <None isQueue={tab === 'switched_off' && !text} />}
              <Pager next={next} />
            </>
          )}
        </Loaded>
      ) : (
        <UnansweredQuestions onVerified={onVerified} />
      )}
    </div>
  )
}

function None({ isQueue }: { isQueue: boolean }): VNode {
  if (!isQueue)
    return <Empty icon="search" title={t('해당하는 답변이 없습니다', 'No answer matches')} />
  return (
    <Empty icon="check" title={t('검토할 답변이 없습니다', 'Nothing to review')}>
      {t(
        '개정으로 중지된 답변이 생기면 여기에 모입니다.',
        'Answers that an amendment switches off gather here.',
      )}
    </Empty>
  )
}
