import { Store } from '../api/store.js'

export interface Route {
  readonly screen: string
  readonly params: URLSearchParams
}

type Params = Record<string, string | readonly string[] | undefined>

function read(): Route {
  const [, screen = '', query] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? []
  return { screen, params: new URLSearchParams(query) }
}

/** It lives in the fragment, so a shared link's question reaches no server's access log. */
export const route = new Store(read())
addEventListener('hashchange', () => route.set(read()))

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
