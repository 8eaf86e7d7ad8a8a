import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { Form, useShown } from '../parts/form.js'
import { Icon } from '../parts/icon.js'
import { Notice } from '../parts/states.js'
import { go, linkHere, route } from '../shell/route.js'
import { date, t } from '../shell/words.js'
import { currentScope } from './scope.js'
import { Turn } from './turn.js'

export function Ask(): VNode {
  const questions = route.value.params.getAll('q')
  const scope = currentScope()
  // The same question asks again, since the rules may have changed.
  const [round, setRound] = useState(0)
  const isHome = questions.length === 0
  const box = useShown(questions[0] ?? '')
  useLayoutEffect(() => {
    if (isHome) box.current?.focus()
  }, [isHome])

  function ask({ question }: Record<string, string>): void {
    if (!question) return
    // A phone's keyboard would cover the answer.
    if (matchMedia('(pointer: coarse)').matches) box.current?.blur()
    setRound(round + 1)
    go(linkHere({ q: question }))
  }
  return (
    <div class={isHome ? 'ask home' : 'ask'}>
      <h1 class={isHome ? undefined : 'unseen'}>
        {t('어떤 규정이 궁금하세요?', 'What would you like to know?')}
      </h1>
      <Form class="box" role="search" onSubmit={ask}>
        <Icon name="search" />
        <input
          ref={box}
          type="search"
          name="question"
          autocomplete="off"
          enterkeyhint="search"
          aria-label={t('질문', 'Question')}
          placeholder={t('예: 연차휴가는 며칠인가요?', 'When is payday?')}
        />
        <button type="submit" class="primary square" aria-label={t('묻기', 'Ask')}>
          <Icon name="arrow" />
        </button>
      </Form>
      {isHome && (
        <p class="muted">
          {t(
            '지금 시행 중이고 내가 볼 수 있는 문서에서만, 근거 조항과 함께 답합니다.',
            'Answers come with their clause, from documents that are in force and yours to read.',
          )}
        </p>
      )}
      {scope.asOf && (
        <Notice tone="warn">
          {t(`${date(scope.asOf)} 기준으로 답합니다. `, `Answering as of ${date(scope.asOf)}. `)}
          <a href={linkHere({ asOf: '' })}>{t('오늘 기준으로 보기', 'Back to today')}</a>
        </Notice>
      )}
      {questions.map((_, at) => {
        const asked = questions.slice(0, at + 1)
        const key = JSON.stringify([round, asked, scope])
        return <Turn key={key} asked={asked} scope={scope} isLast={at === questions.length - 1} />
      })}
    </div>
  )
}
