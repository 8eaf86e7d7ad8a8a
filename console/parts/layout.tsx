import type { ComponentChildren, VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { downloadCsv } from '../api/client.js'
import { useAction } from '../api/hooks.js'
import { go, linkHere, param } from '../shell/route.js'
import { count, t } from '../shell/words.js'
import { Form, useShown } from './form.js'
import { Icon } from './icon.js'
import { Fault } from './states.js'

export function Heading(props: {
  title: string
  lead: string
  children?: ComponentChildren
}): VNode {
  return (
    <div class="heading">
      <div>
        <h1>{props.title}</h1>
        <p class="muted">{props.lead}</p>
      </div>
      <div class="row">{props.children}</div>
    </div>
  )
}

export function Tabs(props: {
  current: string
  tabs: readonly (readonly [name: string, label: string, size?: number])[]
}): VNode {
  return (
    <nav class="tabs" aria-label={t('보기', 'Views')}>
      {props.tabs.map(([tab, label, size]) => (
        <a key={tab} href={linkHere({ tab, page: [] })} aria-current={tab === props.current}>
          {label}
          {size !== undefined && <span class="size">{count(size)}</span>}
        </a>
      ))}
    </nav>
  )
}

export function Figures(props: {
  of: readonly (readonly [label: string, value: string])[]
}): VNode {
  return (
    <dl class="figures">
      {props.of.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

/** Narrows a list by the link's `text`. */
export function Narrow({ label }: { label: string }): VNode {
  return (
    <Form class="narrow" role="search" onSubmit={({ text }) => go(linkHere({ text, page: [] }))}>
      <Icon name="search" />
      <input
        type="search"
        name="text"
        aria-label={label}
        placeholder={label}
        ref={useShown(param('text'))}
        onInput={({ currentTarget }) => currentTarget.value || go(linkHere({ text: '', page: [] }))}
      />
    </Form>
  )
}

export function CsvButton(props: {
  report: string
  query: Parameters<typeof downloadCsv>[1]
  label?: string
}): VNode {
  const download = useAction(() => downloadCsv(props.report, props.query))
  return (
    <>
      <button type="button" aria-busy={download.isBusy} onClick={() => download.run()}>
        <Icon name="download" />
        {props.label ?? 'CSV'}
      </button>
      <Fault error={download.error} />
    </>
  )
}

/** Where the browser allows no copying, as over plain HTTP, it shows the text to copy by hand. */
export function CopyButton({ label, text }: { label: string; text: string }): VNode {
  const [isCopied, setCopied] = useState(false)
  const timer = useRef<number>(undefined)
  const copy = useAction(async () => {
    await navigator.clipboard.writeText(text)
    setCopied(true)
    clearTimeout(timer.current)
    timer.current = window.setTimeout(() => setCopied(false), 2_000)
  })
  if (copy.error) {
    return (
      <input
        readOnly
        aria-label={label}
        value={text}
        onFocus={(event) => event.currentTarget.select()}
      />
    )
  }
  return (
    <button type="button" class="quiet" aria-live="polite" onClick={() => copy.run()}>
      <Icon name={isCopied ? 'check' : 'link'} />
      {isCopied ? t('복사했습니다', 'Copied') : label}
    </button>
  )
}
