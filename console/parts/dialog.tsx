import type { ComponentChildren, VNode } from 'preact'
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { useChange } from '../api/hooks.js'
import { t } from '../shell/words.js'
import { IconButton } from './icon.js'
import { Fault } from './states.js'

/** Open for as long as it is drawn. The browser keeps the focus inside, and closes it on Escape. */
export function Dialog(props: {
  title: string
  isDrawer?: boolean
  onClose(): void
  children: ComponentChildren
}): VNode {
  const { title, isDrawer, onClose, children } = props
  const dialog = useRef<HTMLDialogElement>(null)
  const id = useId()
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null
    dialog.current?.showModal()
    dialog.current?.querySelector('input')?.focus()
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }))
  }, [])
  return (
    <dialog
      ref={dialog}
      class={isDrawer ? 'drawer' : 'modal'}
      aria-labelledby={id}
      onClose={onClose}
      onPointerDown={({ target }) => isDrawer && target === dialog.current && onClose()}
    >
      <div class="sheet">
        <div class="sheet-head">
          <h2 id={id}>{title}</h2>
          <IconButton icon="close" label={t('닫기', 'Close')} onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  )
}

/** A button that opens a dialog. */
export function Opener(props: {
  label: ComponentChildren
  class?: string
  children: (close: () => void) => VNode
}): VNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <button type="button" class={props.class} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {isOpen && props.children(() => setOpen(false))}
    </>
  )
}

interface Confirmed {
  readonly label: string
  readonly consequence: string
  act(): Promise<unknown>
}

/** A button that says what will happen before it acts. */
export function Confirm(props: Confirmed): VNode {
  return <Opener label={props.label}>{(close) => <Confirmation {...props} close={close} />}</Opener>
}

function Confirmation({ label, consequence, act, close }: Confirmed & { close(): void }): VNode {
  const change = useChange(() => act().then(close))
  return (
    <Dialog title={label} onClose={close}>
      <div class="stack">
        <p>{consequence}</p>
        <Fault error={change.error} />
        <div class="row end">
          <button type="button" onClick={close}>
            {t('취소', 'Cancel')}
          </button>
          <button
            type="button"
            class="primary"
            aria-busy={change.isBusy}
            onClick={() => change.run()}
          >
            {label}
          </button>
        </div>
      </div>
    </Dialog>
  )
}
