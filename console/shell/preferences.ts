import { Store } from '../api/store.js'

/** A choice that this browser remembers, and that is an attribute of the page's root. */
function preference<Value extends string>(
  attribute: string,
  [usual, other]: readonly [Value, Value],
  prefersOther: boolean,
): { store: Store<Value>; toggle(): void } {
  const name = `jeongbon.${attribute}`
  const saved = [usual, other].find((value) => value === localStorage.getItem(name))
  const store = new Store(saved ?? (prefersOther ? other : usual))
  const apply = (): void => document.documentElement.setAttribute(attribute, store.value)
  store.subscribe(apply)
  apply()
  return {
    store,
    toggle() {
      store.set(store.value === usual ? other : usual)
      localStorage.setItem(name, store.value)
    },
  }
}

export const language = preference('lang', ['en', 'ko'], navigator.language.startsWith('ko'))

export const theme = preference(
  'data-theme',
  ['light', 'dark'],
  matchMedia('(prefers-color-scheme: dark)').matches,
)
