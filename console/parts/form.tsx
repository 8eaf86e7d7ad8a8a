import type { ComponentChildren, RefObject, VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'

/** Hands over its text fields by name, trimmed. */
export function Form(props: {
  class: string
  role?: 'search'
  onSubmit(values: Record<string, string>, form: HTMLFormElement): void
  children: ComponentChildren
}): VNode {
  return (
    <form
      class={props.class}
      role={props.role}
      onSubmit={(event) => {
        event.preventDefault()
        const form = event.currentTarget
        const values = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()])
        props.onSubmit(Object.fromEntries(values), form)
      }}
    >
      {props.children}
    </form>
  )
}

export function Field(props: { label: string; hint?: string; children: VNode }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class="field">
      <span>{props.label}</span>
      {props.children}
      {props.hint && <small>{props.hint}</small>}
    </label>
  )
}

export function Select(props: {
  label: string
  value: string
  options: readonly (readonly [value: string, label: string])[]
  onChange(value: string): void
}): VNode {
  return (
    <Field label={props.label}>
      <select value={props.value} onChange={(event) => props.onChange(event.currentTarget.value)}>
        {props.options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  )
}

export function useFocus(isWanted = true): RefObject<HTMLInputElement | null> {
  const input = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => {
    if (isWanted) input.current?.focus()
  }, [isWanted])
  return input
}

/** Puts the link's value in a field when it changes, and otherwise leaves the typing alone. */
export function useShown(value: string): RefObject<HTMLInputElement | null> {
  const input = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => {
    if (input.current && input.current.value !== value) input.current.value = value
  }, [value])
  return input
}
