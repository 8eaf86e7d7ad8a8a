import { Store } from './store.js'

const NAME = 'jeongbon.token'
const signOuts = new BroadcastChannel(NAME)

function storedToken(): string | null {
  return sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME)
}

/** Without a token, nothing that was read stays on the page. */
export const session = new Store({
  token: storedToken(),
  hasEnded: false,
})

export function signIn(token: string, isRemembered = false): void {
  const storage = isRemembered ? localStorage : sessionStorage
  storage.setItem(NAME, token)
  session.set({ token, hasEnded: false })
}

export function signOut(hasEnded = false): void {
  localStorage.removeItem(NAME)
  signOuts.postMessage({ token: session.value.token, hasEnded })
  signOutHere(hasEnded)
}

function signOutHere(hasEnded: boolean): void {
  sessionStorage.removeItem(NAME)
  session.set({ token: null, hasEnded })
}

// Every tab with the same token signs out, whether or not it was remembered.
signOuts.onmessage = ({ data }) => {
  if (data.token && data.token === session.value.token) signOutHere(data.hasEnded)
}

// Back can bring a page out of the browser's cache as it was left, from before a sign-out.
addEventListener('pageshow', ({ persisted }) => {
  const token = storedToken()
  if (persisted && token !== session.value.token) session.set({ token, hasEnded: false })
})
