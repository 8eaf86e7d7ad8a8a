import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { stream } from '../api/client.js'
import { useLoad } from '../api/hooks.js'
import type { Answer } from '../api/types.js'
import { Form } from '../parts/form.js'
import { Icon } from '../parts/icon.js'
import { Fault } from '../parts/states.js'
import { go, linkHere, sharedLink } from '../shell/route.js'
import { t } from '../shell/words.js'
import { AnswerCard } from './answer.js'
import type { Said } from './answer-text.js'
import { Passages } from './passages.js'
import { type Scope, ScopeFields } from './scope.js'

interface Props {
  /** The questions so far, this one last. */
  readonly asked: readonly string[]
  readonly scope: Scope
  readonly isLast: boolean
}

/** A shared link asks only its last question. The ones before it steer the search. */
export function Turn(props: Props): VNode {
  const { asked, isLast } = props
  const isAsked = useRef(false)
  isAsked.current ||= isLast
  if (isAsked.current) return <Exchange {...props} />
  return (
    <a class="earlier" href={linkHere({ q: asked })}>
      {asked.at(-1)}
    </a>
  )
}

function Exchange({ asked, scope, isLast }: Props): VNode {
  const question = asked.at(-1)
  const [said, setSaid] = useState<Said>()
  const {
    data: answer,
    error,
    reload,
  } = useLoad((signal) => {
    const history = asked.slice(0, -1).map((question) => ({ question }))
    let text = ''
    setSaid(undefined)
    const hear = (sentence: Said): void => {
      text += sentence.text
      setSaid({ text, citations: sentence.citations })
    }
    return stream<Answer, Said>('ask', { question, history, ...scope }, hear, signal)
  }, null)

  const heading = useRef<HTMLHeadingElement>(null)
  useEffect(() => {
    if (asked.length > 1) heading.current?.focus()
  }, [])
  return (
    <>
      <article class="turn">
        <h2 ref={heading} tabIndex={-1} class={asked.length === 1 && isLast ? 'unseen' : undefined}>
          {question}
        </h2>
        {error ? (
          <Fault error={error} retry={reload} />
        ) : (
          <AnswerCard answer={answer} said={said} link={sharedLink({ q: asked, cite: '' })} />
        )}
      </article>
      {isLast && answer && <FollowUp asked={asked} />}
      {isLast && Boolean(answer ?? error) && (
        <section class="stack others">
          <h2>{t('함께 볼 만한 조항', 'Other matching passages')}</h2>
          <ScopeFields />
          {answer && <Passages query={asked.slice(-2).join(' ')} scope={scope} answer={answer} />}
        </section>
      )}
    </>
  )
}

function FollowUp({ asked }: Pick<Props, 'asked'>): VNode {
  const label = t('이어서 묻기', 'Ask a follow-up')
  return (
    <Form
      class="box follow-up"
      onSubmit={({ next }) => next && go(linkHere({ q: [...asked, next] }))}
    >
      <input
        name="next"
        autocomplete="off"
        enterkeyhint="send"
        aria-label={label}
        placeholder={label}
      />
      <button type="submit" class="quiet square" aria-label={t('보내기', 'Send')}>
        <Icon name="arrow" />
      </button>
    </Form>
  )
}
