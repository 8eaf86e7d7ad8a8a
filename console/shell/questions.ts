// A browser keeps every address that it visits, and a page cannot remove one from that list. So an
// address holds only a random id for each question, and the tab keeps the text until sign-out.
import { session } from '../api/session.js'

const STORAGE_PREFIX = 'jeongbon.question.'
/** The parameters that hold what someone asked, on the first screen and on Explain. */
const ASKED = ['q', 'query']
const ID_SUFFIX = '.id'

// The sign-out may have happened while this tab was on another site.
if (session.value.token === null) forgetQuestions()

export function hideQuestions(params: URLSearchParams): URLSearchParams {
  return new URLSearchParams(
    Array.from(params, ([name, value]) =>
      ASKED.includes(name) ? [name + ID_SUFFIX, idOf(value)] : [name, value],
    ),
  )
}

/** A question that this tab does not know is left out. */
export function showQuestions(params: URLSearchParams): URLSearchParams {
  const shown = new URLSearchParams()
  for (const [name, value] of params) {
    const asked = ASKED.find((one) => one + ID_SUFFIX === name)
    const text = asked ? sessionStorage.getItem(STORAGE_PREFIX + value) : value
    if (text !== null) shown.append(asked ?? name, text)
  }
  return shown
}

export function forgetQuestions(): void {
  for (const key of storedKeys()) sessionStorage.removeItem(key)
}

function storedKeys(): string[] {
  return Object.keys(sessionStorage).filter((key) => key.startsWith(STORAGE_PREFIX))
}

function idOf(question: string): string {
  const known = storedKeys().find((key) => sessionStorage.getItem(key) === question)
  if (known) return known.slice(STORAGE_PREFIX.length)
  const id = crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? ''
  sessionStorage.setItem(STORAGE_PREFIX + id, question)
  return id
}
