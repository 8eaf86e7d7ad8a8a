import { session } from '../api/session.js'
import { Store } from '../api/store.js'

export interface Route {
  readonly screen: string
  readonly params: URLSearchParams
}

type Params = Record<string, string | readonly string[] | undefined>

/** The id of whoever is signed in, once the server has named them. */
let owner: string | undefined

/**
 * The address holds a person's questions, and Back would show them to whoever comes next. So each
 * entry of the tab's history is marked with who saw it, and is blanked for anyone else. An entry
 * with no mark is a link that was just opened, and it survives signing in.
 */
function guardEntry(): void {
  const mark: string | undefined = history.state?.owner
  const isOwnerUnknown = owner === undefined && session.value.token !== null
  if (mark === owner || isOwnerUnknown) return
  history.replaceState(owner && { owner }, '', mark === undefined ? undefined : '#/')
}

function read(): Route {
  guardEntry()
  const [, screen = '', query] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? []
  return { screen, params: new URLSearchParams(query) }
}

/** It lives in the fragment, so a shared link's question reaches no server's access log. */
export const route = new Store(read())
addEventListener('hashchange', () => route.set(read()))
session.subscribe(() => setOwner(undefined))

/** Call it before anything is drawn for that person. */
export function setOwner(id: string | undefined): void {
  owner = id
  route.set(read())
}

export function param(name: string): string {
  return route.value.params.get(name) ?? ''
}

export function linkTo(screen: string, changes: Params = {}, base?: URLSearchParams): string {
  const params = new URLSearchParams(base)
  for (const [name, values = []] of Object.entries(changes)) {
    params.delete(name)
    for (const value of [values].flat()) if (value) params.append(name, value)
  }
  return `#/${screen}${String(params) && `?${params}`}`
}

/** This screen, with some of its parameters changed. */
export function linkHere(changes: Params): string {
  return linkTo(route.value.screen, changes, route.value.params)
}

export function go(link: string): void {
  if (link !== location.hash) history.pushState(null, '', link)
  route.set(read())
}
