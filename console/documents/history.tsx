import type { VNode } from 'preact'
import type { History } from '../api/types.js'
import { CsvButton } from '../parts/layout.js'
import { Table } from '../parts/lists.js'
import { Badge, Empty } from '../parts/states.js'
import { date, dateTime, shortId, t } from '../shell/words.js'
import type { DocumentName } from './document.js'

export function Timeline({ name, history }: { name: DocumentName; history: History }): VNode {
  const events = history.events.toSorted((one, other) => other.at.localeCompare(one.at))
  if (events.length === 0) {
    return <Empty icon="file" title={t('아직 게시된 적이 없습니다', 'It was never published')} />
  }
  const served = events.find(({ revisionId }) => revisionId === history.revisionId)
  const kinds = {
    sync: t('게시', 'Published'),
    rollback: t('되돌림', 'Rolled back'),
    deletion: t('삭제', 'Deleted'),
    quarantine: t('격리', 'Quarantined'),
  }
  return (
    <>
      <Table
        rows={events}
        columns={[
          [t('일시', 'When'), ({ at }) => dateTime(at)],
          [
            t('내용', 'What'),
            (event) => (
              <>
                {kinds[event.kind]}{' '}
                {event === served && <Badge tone="good">{t('현행', 'Current')}</Badge>}
              </>
            ),
          ],
          [t('시행일', 'In force from'), ({ effectiveDay: day }) => (day ? date(day) : '–')],
          [t('파일', 'File'), ({ document }) => document],
          [t('판', 'Revision'), ({ revisionId }) => <code>{shortId(revisionId)}</code>, 'tight'],
        ]}
      />
      <div class="row end">
        <CsvButton
          report="audit"
          query={name}
          label={t('바뀐 조항을 인용했던 답변 (CSV)', 'Answers that cited changed wording (CSV)')}
        />
      </div>
    </>
  )
}
