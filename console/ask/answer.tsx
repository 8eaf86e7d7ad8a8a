import type { ComponentChildren, VNode } from 'preact'
import type { Answer, Citation } from '../api/types.js'
import { Corrected } from '../parts/corrected.js'
import { Icon } from '../parts/icon.js'
import { CopyButton } from '../parts/layout.js'
import { Prose } from '../parts/prose.js'
import { InForce, SourceName } from '../parts/source.js'
import { Badge, Loading, Notice } from '../parts/states.js'
import { linkHere } from '../shell/route.js'
import { t } from '../shell/words.js'
import { Feedback } from './feedback.js'

/** As much of an answer as has arrived. */
export interface Said {
  readonly text: string
  readonly citations: readonly Citation[]
}

export function AnswerCard(props: { answer?: Answer; said?: Said; link: string }): VNode {
  const { answer, link } = props
  const said = answer ? { text: answer.answer, citations: answer.citations } : props.said
  return (
    <div class="card answer">
      <div class="stack" aria-live="polite" aria-busy={!answer}>
        <Kind answer={answer} />
        <Corrected to={answer?.corrected} />
        {answer?.answered === false ? (
          <NoAnswer {...answer} />
        ) : said ? (
          <Text {...said} />
        ) : (
          <Loading />
        )}
        {answer?.degraded.some(({ code }) => code !== 'REWRITE_UNUSABLE') && (
          <Notice tone="warn">
            {t(
              '일부 기능이 응답하지 않아 답변이 평소보다 덜 정확할 수 있습니다.',
              'A part of the service did not respond, so this may be less exact than usual.',
            )}
          </Notice>
        )}
      </div>
      {answer && (
        <Feedback answerId={answer.id}>
          <CopyButton
            label={t('링크 복사', 'Copy link')}
            text={new URL(link, location.href).href}
          />
        </Feedback>
      )}
    </div>
  )
}

function Kind({ answer }: { answer?: Answer }): VNode {
  const kinds = {
    verified: [
      'good',
      'shield',
      t('검증된 답변', 'Verified'),
      t('근거 조항과 대조해 등록된 답변입니다.', 'Checked against its clause beforehand.'),
    ],
    generated: [
      'info',
      'spark',
      t('생성된 답변', 'Generated'),
      t('AI가 썼습니다. 근거 조항을 확인하세요.', 'Written by a model. Check the clause.'),
    ],
    quoted: [
      'plain',
      'quote',
      t('원문 인용', 'Quoted'),
      t('문서의 문장을 그대로 옮겼습니다.', 'Word for word from the documents.'),
    ],
    none: ['warn', 'alert', t('답변 없음', 'No answer'), ''],
    coming: ['plain', 'search', t('답을 찾는 중', 'Looking'), ''],
  } as const
  const [tone, icon, name, meaning] = kinds[answer?.kind ?? 'coming']
  return (
    <p class="row">
      <Badge tone={tone} icon={icon}>
        {name}
      </Badge>
      <span class="muted small">{meaning}</span>
    </p>
  )
}

function Text({ text, citations }: Said): VNode {
  const withMarkers = (run: string): ComponentChildren =>
    run.split(/(\[\d+\])/).map((piece, at) => {
      const number = Number(piece.slice(1, -1))
      const cited = at % 2 === 1 && citations[number - 1]
      if (!cited) return piece
      const label = t(`근거 ${number}`, `Source ${number}`)
      return (
        <a key={at} class="marker" href={linkHere({ cite: cited.chunkId })} aria-label={label}>
          {number}
        </a>
      )
    })
  return (
    <>
      <Prose text={text} inline={withMarkers} />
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

function NoAnswer({ reason, owner }: Answer): VNode {
  return (
    <>
      <p class="prose">
        {reason === 'changed'
          ? t(
              '답하는 동안 근거 문서가 바뀌어 답변을 거두었습니다. 다시 물어보세요.',
              'The documents changed meanwhile, so the answer was withdrawn. Ask again.',
            )
          : t(
              '문서에서 답을 찾지 못했습니다. 규정에 쓰인 용어로 다시 물어보세요.',
              'The documents do not say. Try again in the words that the rules use.',
            )}
      </p>
      <p class="contact">
        <span class="muted">{t('문의처', 'Whom to ask')}</span>
        <strong>
          {owner ?? t('소속 부서장이나 규정 담당자', 'Your manager, or the owner of the rules')}
        </strong>
      </p>
    </>
  )
}
