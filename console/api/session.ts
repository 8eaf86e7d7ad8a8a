import { Store } from './store.js'

const NAME = 'jeongbon.token'

/** Without a token, nothing that was read stays on the page. */
export const session = new Store({
  token: sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME),
  hasEnded: false,
})

export function signIn(token: string, isRemembered = false): void {
  const storage = isRemembered ? localStorage : sessionStorage
  storage.setItem(NAME, token)
  session.set({ token, hasEnded: false })
}

export function signOut(hasEnded = false): void {
  sessionStorage.removeItem(NAME)
  localStorage.removeItem(NAME)
  session.set({ token: null, hasEnded })
}

addEventListener('storage', ({ key, newValue, oldValue }) => {
  if (key === NAME && newValue === null && oldValue === session.value.token) signOut()
})
