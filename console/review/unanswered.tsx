import type { VNode } from 'preact'
import { useGet } from '../api/hooks.js'
import type { Unanswered } from '../api/types.js'
import { Opener } from '../parts/dialog.js'
import { CsvButton } from '../parts/layout.js'
import { Table } from '../parts/lists.js'
import { Empty, Loaded } from '../parts/states.js'
import { count, date, t } from '../shell/words.js'
import { Editor } from './editor.js'

export function UnansweredQuestions(props: { onVerified(question: string): void }): VNode {
  const load = useGet<{ questions: Unanswered[] }>('reports/unanswered', { limit: 500 })
  const asked = ({ question, comments }: Unanswered): VNode => (
    <>
      <strong>{question}</strong>
      {comments.map((comment) => (
        <p key={comment} class="muted small">
          “{comment}”
        </p>
      ))}
    </>
  )
  const write = ({ question }: Unanswered): VNode => (
    <Opener label={t('답변 작성', 'Write an answer')}>
      {(close) => <Editor question={question} onVerified={props.onVerified} close={close} />}
    </Opener>
  )
  return (
    <Loaded from={load}>
      {({ questions }) =>
        questions.length === 0 ? (
          <Empty
            icon="check"
            title={t('답하지 못한 질문이 없습니다', 'No question went unanswered')}
          >
            {t(
              '답이 없었거나 도움이 안 된 질문이 여기에 모입니다.',
              'Questions with no answer, or an unhelpful one, gather here.',
            )}
          </Empty>
        ) : (
          <>
            <Table
              rows={questions}
              keyOf={({ question }) => question}
              columns={[
                [t('질문', 'Question'), asked],
                [t('답변 없음', 'No answer'), (row) => count(row.unanswered), 'number'],
                [t('도움 안 됨', 'Not helpful'), (row) => count(row.unhelpful), 'number'],
                [t('마지막 질문', 'Last asked'), (row) => date(row.lastAskedAt), 'tight'],
                [t('작업', 'Actions'), write, 'actions'],
              ]}
            />
            <div class="row end">
              <span class="muted small grow">
                {t('최근 30일, 많이 물은 순', 'The last 30 days, most frequent first')}
              </span>
              <CsvButton report="unanswered" query={{ limit: 10_000 }} />
            </div>
          </>
        )
      }
    </Loaded>
  )
}
